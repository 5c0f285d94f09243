// The platform of the commands that need no browser.
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { Memo, Platform } from '../platform';
import { cacheFolder } from './cacheFolder';
import { mayHaveGpu, openDawn } from './dawn';

const memoFile = () => join(cacheFolder(), 'adapters.json');

const memo: Memo = {
  entries: () =>
    readFile(memoFile(), 'utf8')
      .then((text) => JSON.parse(text) as [string, unknown][])
      .catch(() => []),
  async add(added) {
    const all = new Map([...(await memo.entries()), ...added]);
    await mkdir(cacheFolder(), { recursive: true });
    await writeFile(memoFile(), JSON.stringify([...all]));
  },
  clear: () => rm(memoFile(), { force: true }),
};

/** Must be called before any WebAssembly is compiled. */
export function tuneWebAssembly(): void {
  // A command is short, so the parser's hot functions are optimised sooner than V8 would.
  setFlagsFromString('--wasm-tiering-budget=100000');
}

/** Without the script of a `helper`, there is one thread. */
export function nodePlatform(assetFolder: string, helper?: URL): Platform {
  let dawn: Promise<GPU | undefined> | undefined;
  return {
    name: `Node ${process.version}`,
    cores: helper ? availableParallelism() : 1,
    // A Buffer's `slice` does not copy, as a Uint8Array's does.
    readAsset: async (path) => new Uint8Array(await readFile(join(assetFolder, path))),
    fetch: async (url, headers) => (await import('./fetch')).proxiedFetch(url, headers),
    gpu: async (evenEmulated) => (evenEmulated || mayHaveGpu() ? (dawn ??= openDawn()) : undefined),
    noGpu:
      'Found no WebGPU adapter. Install the webgpu package beside the lab, or use --backend wasm.',
    spawnHelper: (workerData) =>
      new Promise((resolve) => {
        const thread = new Worker(helper ?? '', { workerData });
        thread.once('error', resolve);
        thread.once('message', () => {
          thread.unref();
          resolve(undefined);
        });
      }),
    // A command does one job at a time.
    withLock: (_, work) => work(),
    memo,
  };
}
