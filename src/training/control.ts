// Lets a person pause and stop long work, which must call `check` often.

export class Stopped extends Error {
  constructor() {
    super('Stopped.');
  }
}

/** Lets the worker see its messages. Unlike a timer, this is not slowed in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

const LISTEN_EVERY_MILLISECONDS = 20;

export class Control {
  private readonly stopper = new AbortController();
  private pausing: { until: Promise<void>; end: () => void } | undefined;
  private listenedAt = 0;
  private pausedMilliseconds = 0;

  /** Seconds on a clock that stands still during a pause. */
  get clock(): number {
    return (performance.now() - this.pausedMilliseconds) / 1000;
  }

  /** Aborts with `Stopped`. */
  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  pause(): void {
    let end = (): void => undefined;
    const until = new Promise<void>((resolve) => (end = resolve));
    this.pausing ??= { until, end };
  }

  resume(): void {
    this.pausing?.end();
    this.pausing = undefined;
  }

  stop(): void {
    this.stopper.abort(new Stopped());
    this.resume();
  }

  /** Waits out a pause, and throws `Stopped` after a stop. Before either, it calls `save`. */
  async check(save?: () => Promise<void>): Promise<void> {
    if (performance.now() - this.listenedAt > LISTEN_EVERY_MILLISECONDS) {
      await nextTask();
      this.listenedAt = performance.now();
    }
    if (this.pausing ?? this.signal.aborted) await save?.();
    const start = performance.now();
    await this.pausing?.until;
    this.pausedMilliseconds += performance.now() - start;
    this.signal.throwIfAborted();
  }
}
