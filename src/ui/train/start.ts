import type { Experiment } from '../../training/experiment/schema';
import { goTo } from '../route.svelte';
import { session } from '../session.svelte';

export function startRun(experiment: Experiment): void {
  const id = crypto.randomUUID();
  void session.train(id, experiment);
  goTo(`runs/${id}`);
}
