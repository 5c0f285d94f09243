// The platform of the page and its workers.
import { clear, createStore, entries, setMany } from 'idb-keyval';
import type { Platform } from './platform';

const memoStore = () => createStore('docstring-lab-tuning', 'trials');

/** `site` is the address of the folder that the page lies in. */
export const browserPlatform = (site: URL): Platform => ({
  name: navigator.userAgent,
  cores: crossOriginIsolated ? navigator.hardwareConcurrency : 1,

  async readAsset(path) {
    const response = await fetch(new URL(path, site));
    if (!response.ok)
      throw new Error(`The lab's file ${path} did not load (HTTP ${response.status}).`);
    return new Uint8Array(await response.arrayBuffer());
  },
  fetch: (url, headers) =>
    fetch(url, { headers, referrerPolicy: 'no-referrer', cache: 'no-store' }),
  gpu: () => Promise.resolve((navigator as { gpu?: GPU }).gpu),
  noGpu: 'This browser offers no WebGPU adapter. Use the WASM backend.',
  spawnHelper(invitation) {
    const helper = new Worker(new URL('../../workers/helper.ts', import.meta.url), {
      type: 'module',
    });
    helper.postMessage(invitation);
    return new Promise((resolve) => (helper.onmessage = helper.onerror = resolve));
  },
  withLock: (name, work) => navigator.locks.request(name, work),
  memo: {
    entries: () => entries(memoStore()),
    add: (added) => setMany(added, memoStore()),
    clear: () => clear(memoStore()),
  },
});
