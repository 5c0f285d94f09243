// Runs the stages of one run. A stage is known by a hash of its settings and inputs, so runs share
// the stages that they have in common, and resume them.
import { identify } from '../../data/sources/hash';
import { SPLIT_NAMES } from '../../data/splits';
import { placeKey, runs, stages, type Run, type StageRecord, type StageView } from '../run';
import { Stage, type Watcher } from './stage';

/** Raise this when a change alters what a stage computes by more than rounding, so that old results are not reused. */
const NUMERICS = 1;

export interface Finished<State = unknown> extends StageRecord<State> {
  id: string;
}

export class Pipeline {
  constructor(
    readonly run: Run,
    readonly watcher: Watcher,
  ) {}

  /** A stage that keeps nothing of its own. */
  async step<Result>(key: string, work: (stage: Stage) => Promise<Result>): Promise<Result> {
    const stage = new Stage(this.run, this.viewOf(key), this.watcher);
    const result = await work(stage);
    await stage.tick({ done: stage.view.total });
    stage.view.status = 'done';
    return result;
  }

  idOf(key: string, identity: unknown): Promise<string> {
    return identify([NUMERICS, this.viewOf(key).kind, identity]);
  }

  /** A stage that is run only if none with the same identity has finished. `work` must commit it. */
  async stage<State = undefined>(
    key: string,
    identity: unknown,
    work: (stage: Stage<State>) => Promise<void>,
  ): Promise<Finished<State>> {
    const view = this.viewOf(key);
    const id = await this.idOf(key, identity);
    const own = view.id === id && view.status !== 'reused';
    view.id = id;
    await runs.put(this.run.id, this.run);
    const lock = `stage/${id}`;
    const { held = [] } = await navigator.locks.query();
    if (held.some(({ name }) => name === lock))
      this.watcher.showWait?.(`another tab, which is running the stage "${view.title}"`);
    return navigator.locks.request(lock, { signal: this.watcher.control.signal }, async () => {
      this.watcher.showWait?.(undefined);
      let record = (await stages.get(id)) as StageRecord<State> | undefined;
      const reused = record?.finished && !own;
      if (!record?.finished) {
        const stage = new Stage(this.run, view, this.watcher, record);
        await work(stage);
        record = stage.saved;
      }
      if (!record?.finished) throw new Error(`The stage ${view.title} did not finish.`);
      for (const split of SPLIT_NAMES) await stages.delete(placeKey(id, split));
      Object.assign(view, record.display, {
        done: record.display.total,
        status: reused ? 'reused' : 'done',
        secondsLeft: undefined,
      });
      this.watcher.show(this.run);
      return { ...record, id };
    });
  }

  protected viewOf(key: string): StageView {
    const view = this.run.stages.find((candidate) => candidate.key === key);
    if (!view) throw new Error(`The run has no stage ${key}.`);
    return view;
  }
}
