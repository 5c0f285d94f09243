// What differs between a browser and Node. Each entry point sets one of the two before anything else.

/** Small values that outlast the process, and that can be worked out again if they are lost. */
export interface Memo {
  entries(): Promise<[string, unknown][]>;
  add(entries: [string, unknown][]): Promise<void>;
  clear(): Promise<void>;
}

export interface Platform {
  /** Names the JavaScript engine and its version. */
  name: string;
  /** How many threads can share memory. */
  cores: number;
  /** `path` is relative to public/. */
  readAsset(path: string): Promise<Uint8Array<ArrayBuffer>>;
  fetch(url: string, headers: Record<string, string>): Promise<Response>;
  /** Without `evenEmulated`, it may not be looked for on a machine that plainly has no GPU. */
  gpu(evenEmulated: boolean): Promise<GPU | undefined>;
  /** What to say where WebGPU is asked for and there is no adapter. */
  noGpu: string;
  /** Starts a thread that takes shares of CPU kernels. Resolves when it is ready, or has failed. */
  spawnHelper(invitation: unknown): Promise<unknown>;
  withLock<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
  memo: Memo;
}

let current: Platform | undefined;

export function setPlatform(chosen: Platform): void {
  current = chosen;
}

export function platform(): Platform {
  if (!current) throw new Error('No platform is set: call setPlatform first.');
  return current;
}
