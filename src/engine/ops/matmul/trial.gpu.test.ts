import { expect, test } from 'vitest';
import { matmul } from '.';
import { allocate, download, upload } from '../../matrix';
import { normals } from '../../testing/compare';
import { gpuDevice } from '../../webgpu/device';
import { TUNINGS } from '../../webgpu/tuning';
import { runTrial } from './trial';

test('the trial picks one of the kernels, and leaves the device as it was', async () => {
  const before = gpuDevice().tuning;
  const { matmul: kernel } = await runTrial(32);
  expect(Object.values(TUNINGS).map((tuning) => tuning.matmul)).toContainEqual(kernel);
  expect(gpuDevice().tuning).toBe(before);
});

test('the choice of tile changes no bit of a result', async () => {
  const before = gpuDevice().tuning;
  const results = [];
  for (const tuning of Object.values(TUNINGS)) {
    gpuDevice().tuning = tuning;
    const out = allocate(37, 70);
    matmul({
      a: upload(normals(37 * 51, 'a'), 51),
      b: upload(normals(70 * 51, 'b'), 51),
      transposeB: true,
      out,
    });
    results.push(await download(out));
  }
  gpuDevice().tuning = before;
  for (const result of results.slice(1)) expect(result).toEqual(results[0]);
});
