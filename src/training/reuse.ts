// Finds which stages of an experiment are in storage already, by going through it without running any.
import { Hub } from '../data/hub/client';
import { isCausedBy } from '../errors';
import { Control } from './control';
import { seedsOf } from './experiment/resolve';
import type { Experiment } from './experiment/schema';
import type { MemoryPlan } from './objectives/objective';
import { stages, type StageRecord } from './run';
import { newRun, prepareContext, runTrial } from './runExperiment';
import { Pipeline, type Finished } from './stages/pipeline';

/** Every later stage depends on the data and the starting weights, so without those none is reused. */
class NotStored extends Error {}

class OfflineHub extends Hub {
  override commitOf = () => Promise.reject(new NotStored());
  override file = () => Promise.reject(new NotStored());
}

class DryPipeline extends Pipeline {
  readonly reused = new Set<string>();

  override async stage<State>(key: string, identity: unknown): Promise<Finished<State>> {
    const id = await this.idOf(key, identity);
    const record = (await stages.get(id)) as StageRecord<State> | undefined;
    if (record?.finished) {
      this.reused.add(key);
      return { ...record, id };
    }
    if (this.viewOf(key).kind === 'prepare') throw new NotStored();
    const display = { done: 0, total: 1, seconds: 0 };
    return { id, finished: false, display, files: { results: { size: 0, chunks: [] } } };
  }
}

/** Resolves to their keys. It stores and downloads nothing. */
export async function findReused(
  experiment: Experiment,
  fit: MemoryPlan,
  hub: Hub,
): Promise<Set<string>> {
  const watcher = { control: new Control(), show: () => undefined, checkpointSeconds: 0 };
  const pipeline = new DryPipeline({ ...newRun('', experiment), fit }, watcher);
  try {
    const context = await prepareContext(pipeline, new OfflineHub(hub.url));
    for (const seed of seedsOf(experiment)) await runTrial(context, seed);
  } catch (error) {
    if (!isCausedBy(error, NotStored)) throw error;
  }
  return pipeline.reused;
}
