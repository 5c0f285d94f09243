import { expect, test } from 'vitest';
import { matmul } from '.';
import { allocate, download, upload } from '../../matrix';
import { expectClose, normals, withGpuSettings } from '../../testing/compare';
import { gpuDevice } from '../../webgpu/device';
import { TUNINGS } from '../../webgpu/tuning';

const kernels = new Set(Object.values(TUNINGS).flatMap((tuning) => tuning.matmul));
const [rows, columns, depth] = [133, 70, 51];
const a = normals(rows * depth, 'a');
const b = normals(columns * depth, 'b');

withGpuSettings({ tuning: TUNINGS.hardware });

test.each([false, true])(
  'every tile gives the plain sums, to the same bits (transposed: %s)',
  async (transposed) => {
    const expected = new Float32Array(rows * columns).map((_, at) => {
      const row = Math.floor(at / columns);
      const column = at % columns;
      let sum = 0;
      for (let k = 0; k < depth; k++)
        sum += transposed
          ? a[k * rows + row] * b[k * columns + column]
          : a[row * depth + k] * b[column * depth + k];
      return sum;
    });
    const results = [];
    for (const kernel of kernels) {
      gpuDevice().tuning = { ...TUNINGS.hardware, matmul: [kernel] };
      const out = allocate(rows, columns);
      if (transposed) matmul({ a: upload(a, rows), transposeA: true, b: upload(b, columns), out });
      else matmul({ a: upload(a, depth), b: upload(b, depth), transposeB: true, out });
      results.push(await download(out));
    }
    expectClose(results[0], expected, 1e-6);
    for (const result of results.slice(1)) expect(result).toEqual(results[0]);
  },
);
