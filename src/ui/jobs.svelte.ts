// Work that a person has started. It belongs to the app, and so goes on from screen to screen.
import { messageOf } from '../errors';

export type JobKind =
  | 'training'
  | 'import'
  | 'archive'
  | 'export'
  | 'download'
  | 'writer'
  | 'benchmark'
  | 'review'
  | 'fine-tuning'
  | 'suggestions';

interface JobOptions {
  kind: JobKind;
  title: string;
  /** Where it can be watched, or its result seen. */
  link: string;
  /** In place of aborting, for work that has something to save first. */
  stop?: () => void;
}

export class Job {
  readonly kind: JobKind;
  readonly title: string;
  link = $state('');
  state = $state<'running' | 'done' | 'failed' | 'stopped'>('running');
  /** Its progress while it runs, and then its outcome. */
  note = $state('');
  /** From 0 to 1, if that is known. */
  share = $state<number>();
  private readonly controller = new AbortController();
  private readonly ownStop: JobOptions['stop'];

  constructor({ kind, title, link, stop }: JobOptions) {
    this.kind = kind;
    this.title = title;
    this.link = link;
    this.ownStop = stop;
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** A worker's messages may arrive after the end. */
  readonly show = (note: string, share?: number): void => {
    if (this.state !== 'running') return;
    this.note = note;
    this.share = share;
  };

  stop(): void {
    if (this.ownStop) {
      this.ownStop();
      return;
    }
    this.end('stopped');
    this.controller.abort();
  }

  /** Only the first call counts. */
  end(state: Job['state'], note = ''): void {
    if (this.state !== 'running') return;
    this.state = state;
    this.note = note;
  }
}

const MOST_ENDED = 12;

class Jobs {
  /** Newest first. */
  all = $state.raw<Job[]>([]);
  readonly running = $derived(this.all.filter(({ state }) => state === 'running'));

  /** `work` may resolve to its outcome, in a sentence. This never rejects. */
  async run(options: JobOptions, work: (job: Job) => Promise<string | undefined>): Promise<void> {
    const job = new Job(options);
    const ended = this.all
      .filter(({ state, title }) => state !== 'running' && title !== job.title)
      .slice(0, MOST_ENDED);
    this.all = [
      job,
      ...this.all.filter((other) => other.state === 'running' || ended.includes(other)),
    ];
    try {
      job.end('done', await work(job));
    } catch (error) {
      job.end('failed', messageOf(error));
    }
  }

  ofKind(...kinds: JobKind[]): Job[] {
    return this.all.filter(({ kind }) => kinds.includes(kind));
  }

  isRunning(...kinds: JobKind[]): boolean {
    return this.running.some(({ kind }) => kinds.includes(kind));
  }

  stop(kind: JobKind): void {
    for (const job of this.running) if (job.kind === kind) job.stop();
  }

  forget(job: Job): void {
    this.all = this.all.filter((other) => other !== job);
  }
}

export const jobs = new Jobs();
