// One stage at work: its progress on the page, and its record in storage.
import { device } from '../../engine/device';
import type { StoredRecord } from '../../storage/database';
import { collectGarbage, readLines, saving, storeLines } from '../../storage/files';
import type { Control } from '../control';
import { secondsLeft } from '../plan';
import {
  runs,
  stages,
  type Run,
  type StageDisplay,
  type StageRecord,
  type StageView,
} from '../run';

const SHOW_EVERY_SECONDS = 0.2;

export interface Watcher {
  control: Control;
  show: (run: Run) => void;
  /** Says what the run is waiting for, or that it no longer is. */
  showWait?: (what: string | undefined) => void;
  /** The least time between checkpoints. */
  checkpointSeconds: number;
}

type Files = StoredRecord['files'];

export class Stage<State = undefined> {
  /** As last committed, by this run or an earlier one. */
  saved: StageRecord<State> | undefined;
  private readonly began: { clock: number; seconds: number };
  private first: { clock: number; done: number } | undefined;
  private shownAt = 0;
  private nextCommit: number;

  constructor(
    private readonly run: Run,
    readonly view: StageView,
    private readonly watcher: Watcher,
    saved?: StageRecord<State>,
  ) {
    this.saved = saved;
    Object.assign(view, structuredClone(saved?.display), { status: 'running' });
    this.began = { clock: this.clock, seconds: saved?.display.seconds ?? 0 };
    this.nextCommit = this.clock + watcher.checkpointSeconds;
    watcher.show(run);
  }

  get clock(): number {
    return this.watcher.control.clock;
  }

  /** Checkpoints are spaced so that they take under 4% of the time. */
  get commitIsDue(): boolean {
    return this.clock >= this.nextCommit;
  }

  /** Shows progress, and heeds a pause or a stop, before which it calls `save`. */
  readonly tick = async (
    progress?: Partial<StageDisplay>,
    save?: () => Promise<void>,
  ): Promise<void> => {
    const { view, clock } = this;
    Object.assign(view, progress, { seconds: this.began.seconds + clock - this.began.clock });
    if (progress?.done !== undefined) this.first ??= { clock, done: view.done };
    if (clock - this.shownAt > SHOW_EVERY_SECONDS) {
      this.shownAt = clock;
      this.updateEstimates();
      this.watcher.show(this.run);
    }
    await this.watcher.control.check(save);
  };

  /** Replaces the stage's record. `write` stores the files that the new one lists. */
  async commit(write: () => Promise<Files>, state?: State, finished = false): Promise<void> {
    const start = this.clock;
    await saving(async () => {
      const files = await write();
      const { done, total, seconds, note, tokensPerSecond, history, samples, frames } = this.view;
      await this.rewrite(
        structuredClone({
          files,
          finished,
          state,
          display: { done, total, seconds, note, tokensPerSecond, history, samples, frames },
        }),
      );
    });
    await runs.put(this.run.id, this.run);
    await collectGarbage();
    const { checkpointSeconds } = this.watcher;
    this.nextCommit =
      this.clock + (checkpointSeconds && Math.max(checkpointSeconds, 25 * (this.clock - start)));
  }

  async rewrite(record: StageRecord<State>): Promise<void> {
    if (this.view.id) await stages.put(this.view.id, record);
    this.saved = record;
  }

  /** Works through batches of rows, saving the results so far now and then, and goes on from those. */
  async mapBatches<Row, Result>(
    batches: readonly Row[][],
    work: (batch: Row[], between: () => Promise<void>) => Promise<Result[]>,
  ): Promise<Result[]> {
    const results = this.saved?.files.results ? await readLines<Result>(this.saved, 'results') : [];
    const save = () => this.commit(async () => ({ results: await storeLines(results) }));
    const total = batches.reduce((sum, { length }) => sum + length, 0);
    let end = 0;
    for (const batch of batches) {
      if ((end += batch.length) <= results.length) continue;
      const between = () => this.tick({ done: results.length, total }, save);
      await between();
      results.push(...(await work(batch.slice(results.length - end), between)));
      if (this.commitIsDue) await save();
    }
    await this.tick({ done: total, total }, save);
    return results;
  }

  private updateEstimates(): void {
    const { view, run, first } = this;
    run.memoryBytes = device().allocatedBytes();
    if (first && view.done > first.done)
      view.secondsLeft =
        ((this.clock - first.clock) * (view.total - view.done)) / (view.done - first.done);
    run.secondsLeft = secondsLeft(run.stages);
  }
}
