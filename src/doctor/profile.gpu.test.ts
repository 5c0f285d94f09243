import { describe, expect, test } from 'vitest';
import { allocate, scoped } from '../engine/matrix';
import { matmul } from '../engine/ops/matmul';
import { listDispatches } from '../engine/webgpu/profiler';
import { countDispatches } from './profile';

const BUSY_THREADS = 8192;
const flopsOf = (records) => records.reduce((sum, { flops }) => sum + flops, 0);

test('a product is listed with its bytes, its arithmetic and its time', async () => {
  const product = () =>
    scoped(() => matmul({ a: allocate(40, 24), b: allocate(24, 56), out: allocate(40, 56) }));
  const [record, ...others] = await listDispatches(product, { timed: true });
  expect(others).toEqual([]);
  expect(record).toMatchObject({
    kernel: 'matmul',
    flops: 2 * 40 * 24 * 56,
    bytes: 4 * (40 * 24 + 24 * 56 + 40 * 56),
  });
  expect(record.seconds).toBeGreaterThanOrEqual(0);
});

describe.each([
  ['codebert', 12, 3],
  ['codebert', 12, 8],
  ['smollm2-360m', 32, 1],
  ['smollm2-360m', 32, 8],
])('counted for %s, of %i layers, in batches of %i', (model, layers, rows) => {
  test('the work is wide enough for a GPU, in few dispatches, and the cache is not copied', async () => {
    const counted = await countDispatches(model, rows);
    const training = counted.get('training step');
    const large = training.filter(({ flops }) => flops > 0.001 * flopsOf(training));
    expect(flopsOf(large)).toBeGreaterThan(0.85 * flopsOf(training));
    expect(large.filter(({ threads }) => threads < BUSY_THREADS)).toEqual([]);

    expect(counted.get('Adafactor step').length).toBeLessThan(200);

    const writing = counted.get('writing one summary');
    const steps = writing.slice(writing.findIndex(({ kernel }) => kernel === 'topK'));
    // An adapter's products, at rank 16, are far smaller than a layer's.
    const products = steps.filter(({ kernel, flops }) => kernel.startsWith('mat') && flops > 2e5);
    expect(products.length).toBeGreaterThanOrEqual(15 * 4 * layers);
    expect(products.filter(({ threads }) => threads < BUSY_THREADS)).toEqual([]);
    const copies = steps.filter(({ kernel }) => /combine|Rows|scatter/.test(kernel));
    // None moves more than the new token's keys and values for four beams, read and written.
    expect(Math.max(...copies.map(({ bytes }) => bytes))).toBeLessThanOrEqual(2 * 4 * 1536 * 4);
  });
});
