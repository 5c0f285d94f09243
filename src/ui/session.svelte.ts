// The runs that this browser holds, and the one that this tab is training.
import { proxy } from 'comlink';
import { messageOf } from '../errors';
import { askToKeep } from '../storage/space';
import type { Experiment } from '../training/experiment/schema';
import { listRuns, pauseLock, runs, type Run } from '../training/run';
import { describeProgress, progressOf } from './format';
import { jobs, type Job } from './jobs.svelte';
import { keepAwake } from './keepAwake';
import { kept } from './kept.svelte';
import { linkTo } from './route.svelte';
import { settings } from './settings.svelte';
import { tellTabs } from './tabs';
import { isCancellation, startWorker, type Running } from './workers';

type TrainOptions = { onChange?: (run: Run) => void } & Pick<Run, 'replays'>;

const COMMAND_NOTES = {
  pause: 'Paused',
  resume: 'Going on',
  stop: 'Saving where it is. Stop again to end it at once',
};

/** Why runs failed, by id. With a full disk, their records cannot say. */
const failures = kept<Partial<Record<string, string>>>('failures', {});

function withFailure(run: Run): Run {
  const error = failures[run.id];
  return run.status === 'interrupted' && error ? { ...run, status: 'failed', error } : run;
}

class Session {
  private stored = $state.raw<Run[]>();
  private live = $state.raw<Run>();
  private worker: Running<'training'> | undefined;
  private endPause: (() => void) | undefined;
  /** The id of the run that this tab is training. */
  active = $state<string>();
  state = $state<'running' | 'paused' | 'stopping'>('running');
  waitingFor = $state<string>();
  /** Why a run could not start, or the list could not be read. */
  error = $state<string>();

  /** Undefined until the list has been read. */
  readonly runs = $derived.by(() => {
    const { live } = this;
    const stored = this.stored?.map(withFailure);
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
    options: TrainOptions = {},
  ): Promise<Run | undefined> {
    if (this.active) throw new Error('This tab is already training. Stop that run first.');
    this.active = id;
    this.state = 'running';
    this.error = this.waitingFor = failures[id] = undefined;
    let ended: Run | undefined;
    const stop = () => this.stop();
    await jobs.run(
      { kind: 'training', title: `Training ${experiment.name}`, link: linkTo(`runs/${id}`), stop },
      async (job) => {
        ended = await this.trainInWorker(id, experiment, options, job);
        failures[id] = ended?.error;
        await this.refresh();
        this.active = this.live = undefined;
        tellTabs();
        const error = ended?.error ?? this.error;
        if (error) throw new Error(error);
        if (ended?.status !== 'finished') job.end('stopped');
        return undefined;
      },
    );
    return ended;
  }

  pause(): void {
    if (!this.active || this.state !== 'running') return;
    this.command('pause', 'paused');
    const pause = Promise.withResolvers<undefined>();
    this.endPause = () => pause.resolve(undefined);
    const hold = () => {
      tellTabs();
      return pause.promise;
    };
    void navigator.locks.request(pauseLock(this.active), hold).then(tellTabs);
  }

  resume(): void {
    this.command('resume', 'running');
  }

  /** The first call lets the run save where it is. A second ends it at once, at its last checkpoint. */
  stop(): void {
    if (this.state === 'stopping') this.worker?.end();
    else this.command('stop', 'stopping');
  }

  private command(action: 'pause' | 'resume' | 'stop', state: Session['state']): void {
    this.state = state;
    const job = jobs.ofKind('training').at(0);
    job?.show(COMMAND_NOTES[action], job.share);
    this.endPause?.();
    this.worker?.call((api) => api.command(action)).catch(() => undefined);
  }

  private async trainInWorker(
    id: string,
    experiment: Experiment,
    { onChange, replays }: TrainOptions,
    job: Job,
  ): Promise<Run | undefined> {
    const worker = startWorker('training');
    this.worker = worker;
    const releaseScreen = keepAwake();
    void askToKeep();
    const show = (run: Run) => {
      if (this.worker !== worker) return;
      if (this.live?.stages[0].status !== run.stages[0].status) tellTabs();
      this.live = run;
      if (this.state === 'running') job.show(describeProgress(run), progressOf(run));
      onChange?.(run);
    };
    const showWait = (what: string | undefined) => {
      this.waitingFor = what;
      if (what) job.show(`Waiting for ${what}`);
    };
    const { backend, hub, checkpointSeconds } = settings;
    const request = { id, experiment, replays, backend, hub, checkpointSeconds };
    try {
      return await worker.call((api) => api.run(request, proxy(show), proxy(showWait)));
    } catch (error) {
      if (isCancellation(error))
        await runs.update(id, (run) => (run.report ? run : { ...run, status: 'stopped' }));
      else this.error = messageOf(error);
      return undefined;
    } finally {
      this.worker = undefined;
      worker.end();
      this.endPause?.();
      releaseScreen();
    }
  }
}

export const session = new Session();
