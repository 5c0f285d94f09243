// Picks the matrix kernel for a GPU by a short trial, whose outcome the browser keeps.
import { createStore, get, set } from 'idb-keyval';
import { matmul } from '.';
import { allocate, allocateFloats, download, scoped, sliceRows, upload } from '../../matrix';
import { gpuDevice } from '../../webgpu/device';
import { TUNINGS, type Tuning } from '../../webgpu/tuning';
import { copyInto } from '../rows';

/** Subgroup matrices round differently, so they must win by more than timing noise could give. */
const SUBGROUP_MARGIN = 1.25;

/** Seconds for a layer's three products, forward and backward; and a few of their results. */
async function attempt(
  tuning: Tuning,
  size: number,
): Promise<{ seconds: number; values: Float32Array }> {
  const device = gpuDevice();
  device.tuning = tuning;
  const numbers = new Float32Array(size * size).map((_, index) => ((index * 7) % 13) / 16 - 0.375);
  let seconds = Infinity;
  let values: Float32Array = numbers;
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    values = await scoped(() => {
      const x = allocateFloats(size, size, device.info.halfPrecision);
      const out = allocate(size, size);
      copyInto(upload(numbers, size), x);
      for (let repeat = 0; repeat < 4; repeat++) {
        for (const flags of [{ transposeB: true }, {}, { transposeA: true }])
          matmul({ a: x, b: x, out, ...flags });
      }
      return download(sliceRows(out, { start: size - 1, length: 1 }));
    });
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, values };
}

export async function runTrial(size: number): Promise<Tuning> {
  const device = gpuDevice();
  const before = device.tuning;
  const plain = [];
  for (const { matmul: kernel } of Object.values(TUNINGS)) {
    const tuning: Tuning = { rowLanes: before.rowLanes, matmul: kernel };
    plain.push({ tuning, ...(await attempt(tuning, size)) });
  }
  const [best] = plain.sort((a, b) => a.seconds - b.seconds);
  let chosen = best.tuning;
  const subgroups = device.subgroupKernels.at(0);
  if (subgroups) {
    // The feature's syntax still changes, and a shader that does not compile must do no harm.
    device.backend.device.pushErrorScope('validation');
    const { seconds, values } = await attempt({ ...chosen, subgroups }, size);
    const sound =
      !(await device.backend.device.popErrorScope()) &&
      values.every((value, at) => Math.abs(value - best.values[at]) < 1e-2);
    if (sound && seconds * SUBGROUP_MARGIN < best.seconds) chosen = { ...chosen, subgroups };
  }
  device.tuning = before;
  device.trim();
  return chosen;
}

/** An emulated adapter is not tried, as its best kernel is known; nor is one in Node. */
export async function tune(): Promise<void> {
  const device = gpuDevice();
  if (device.info.software || !('indexedDB' in globalThis)) return;
  const cache = createStore('docstring-lab-tuning', 'trials');
  const key = `${device.info.adapter} ${navigator.userAgent} ${device.subgroupKernels.length}`;
  device.tuning = (await get<Tuning>(key, cache)) ?? (await runTrial(768));
  // With a full disk, the trial is simply run again next time.
  await set(key, device.tuning, cache).catch(() => undefined);
}
