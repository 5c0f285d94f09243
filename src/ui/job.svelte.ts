// One piece of work that a screen waits for. Starting it again cancels what went before.
import { onDestroy } from 'svelte';
import { messageOf } from '../errors';
import { isCancellation } from './workers';

export class Job {
  /** What is going on, while something is. */
  doing = $state<string>();
  error = $state<string>();
  private controller: AbortController | undefined;

  constructor() {
    onDestroy(() => {
      this.cancel();
    });
  }

  async run(doing: string, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    this.controller?.abort();
    const { signal } = (this.controller = new AbortController());
    [this.doing, this.error] = [doing, undefined];
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted && !isCancellation(error)) this.error = messageOf(error);
    }
    if (!signal.aborted) this.doing = undefined;
  }

  cancel(): void {
    this.controller?.abort();
    this.doing = undefined;
  }
}
