// A reading that a screen waits for, and that ends with it. Asking again cancels what went before.
import { onDestroy } from 'svelte';
import { messageOf } from '../errors';
import { isCancellation } from './workers';

export class Query {
  /** What is going on, while something is. */
  doing = $state<string>();
  error = $state<string>();
  private controller: AbortController | undefined;

  constructor() {
    onDestroy(() => this.controller?.abort());
  }

  async run(doing: string, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    this.controller?.abort();
    this.controller = new AbortController();
    const { signal } = this.controller;
    this.doing = doing;
    this.error = undefined;
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted && !isCancellation(error)) this.error = messageOf(error);
    }
    if (!signal.aborted) this.doing = undefined;
  }
}
