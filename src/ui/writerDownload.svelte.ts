// The download of the writer's base. It belongs to the app, so it goes on from screen to screen.
import { proxy } from 'comlink';
import { messageOf } from '../errors';
import { askToKeep } from '../storage/space';
import { library } from './library.svelte';
import { settings } from './settings.svelte';
import { inWorker, isCancellation } from './workers';

class WriterDownload {
  /** In bytes, while it runs. The total is zero until the weights begin to arrive. */
  progress = $state.raw<{ done: number; total: number }>();
  error = $state<string>();
  private controller: AbortController | undefined;

  /** Goes on from whatever an earlier try has stored. */
  async start(): Promise<void> {
    if (this.progress) return;
    this.controller = new AbortController();
    const { signal } = this.controller;
    this.progress = { done: 0, total: 0 };
    this.error = undefined;
    void askToKeep();
    const show = (_file: string, done: number, total: number) => {
      if (!signal.aborted) this.progress = { done, total };
      return Promise.resolve();
    };
    try {
      await inWorker('archive', (api) => api.fetchWriter(settings.hub, proxy(show)), signal);
    } catch (error) {
      if (!isCancellation(error)) this.error = messageOf(error);
    }
    await library.refresh();
    this.progress = undefined;
  }

  pause(): void {
    this.controller?.abort();
  }
}

export const writerDownload = new WriterDownload();
