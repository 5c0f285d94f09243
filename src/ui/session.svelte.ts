// The runs that this browser holds, and the one that this tab is training.
import { proxy } from 'comlink';
import { messageOf } from '../errors';
import { askToKeep } from '../storage/space';
import type { Experiment } from '../training/experiment/schema';
import { listRuns, type Run } from '../training/run';
import { settings } from './settings.svelte';
import { startWorker, type Running } from './workers';

class Session {
  private stored = $state.raw<Run[]>();
  private live = $state.raw<Run>();
  private worker: Running<'training'> | undefined;
  /** The id of the run that this tab is training. */
  active = $state<string>();
  state = $state<'running' | 'paused' | 'stopping'>('running');
  /** Why a run could not start, or the list could not be read. */
  error = $state<string>();

  /** Undefined until the list has been read. */
  readonly runs = $derived.by(() => {
    const { stored, live } = this;
    if (!live) return stored;
    const shown: Run =
      live.status === 'running' && this.state === 'paused' ? { ...live, status: 'paused' } : live;
    return [shown, ...(stored ?? []).filter(({ id }) => id !== live.id)].sort(
      (a, b) => b.createdAt - a.createdAt,
    );
  });

  async refresh(): Promise<void> {
    try {
      this.stored = await listRuns();
    } catch (error) {
      this.error = messageOf(error);
    }
  }

  /** Starts a run, or resumes the one with this id. Resolves to undefined if it could not start. */
  async train(
    id: string,
    experiment: Experiment,
    { onChange, replays }: { onChange?: (run: Run) => void } & Pick<Run, 'replays'> = {},
  ): Promise<Run | undefined> {
    if (this.active) throw new Error('This tab is already training. Stop that run first.');
    [this.active, this.state, this.error] = [id, 'running', undefined];
    const worker = (this.worker = startWorker('training'));
    const releaseScreen = keepAwake();
    void askToKeep();
    const show = (run: Run) => {
      if (this.worker === worker) this.live = run;
      onChange?.(run);
    };
    const { backend, hub, checkpointSeconds } = settings;
    let ended: Run | undefined;
    try {
      ended = await worker.call((api) =>
        api.run({ id, experiment, replays, backend, hub, checkpointSeconds }, proxy(show)),
      );
    } catch (error) {
      this.error = messageOf(error);
    }
    this.worker = undefined;
    worker.end();
    releaseScreen();
    await this.refresh();
    // With a full disk, the stored record cannot say why the run ended.
    if (ended?.error && this.stored?.find((run) => run.id === id)?.error !== ended.error)
      this.error = ended.error;
    this.active = this.live = undefined;
    return ended;
  }

  command(action: 'pause' | 'resume' | 'stop'): void {
    this.state = ({ pause: 'paused', resume: 'running', stop: 'stopping' } as const)[action];
    this.worker?.call((api) => api.command(action)).catch(() => undefined);
  }
}

/** A browser drops a wake lock when the tab is hidden, so it is taken again on each return. */
function keepAwake(): () => void {
  const locks: Promise<WakeLockSentinel | undefined>[] = [];
  const take = () => {
    if (!document.hidden && 'wakeLock' in navigator)
      locks.push(navigator.wakeLock.request().catch(() => undefined));
  };
  take();
  document.addEventListener('visibilitychange', take);
  return () => {
    document.removeEventListener('visibilitychange', take);
    for (const lock of locks) void lock.then((held) => held?.release());
  };
}

export const session = new Session();
