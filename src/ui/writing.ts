// A worker that writes summaries, for as long as a component is shown.
import { onDestroy } from 'svelte';
import { settings } from './settings.svelte';
import { startWorker, type Running } from './workers';

export function useWriter(): Running<'writing'>['call'] {
  const worker = startWorker('writing');
  const opening = worker.call((api) => api.open(settings.backend, settings.hub));
  opening.catch(() => undefined);
  onDestroy(() => {
    worker.end();
  });
  return async (work) => {
    await opening;
    return worker.call(work);
  };
}
