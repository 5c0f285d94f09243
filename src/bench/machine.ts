// What a benchmark's report says of the machine and the browser.
import { describeAdapter, isSoftware } from '../engine/chooseBackend';

export interface Machine {
  adapter: string;
  /** Ratios on an emulated adapter say little about a GPU. */
  software: boolean;
  threads: number;
  browser: string;
}

/** As many as the lab takes. Every peer is given the same. */
export const cpuThreads = (): number =>
  crossOriginIsolated ? Math.min(8, navigator.hardwareConcurrency) : 1;

export const describeMachine = (adapter: GPUAdapter | null): Machine => ({
  adapter: adapter ? describeAdapter(adapter) : 'no adapter',
  software: adapter !== null && isSoftware(adapter),
  threads: cpuThreads(),
  browser: navigator.userAgent,
});
