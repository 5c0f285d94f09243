import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { matmul } from '.';
import { allocate, allocateFloats, upload } from '../../matrix';
import { crossEntropyCase, linearCase } from '../../testing/cases';
import { checkOp } from '../../testing/compare';
import { gpuDevice } from '../../webgpu/device';
import { watchOverflow } from '../../webgpu/overflow';
import { fill } from '../rows';

describe('subgroup matrices', () => {
  let before;
  beforeAll(() => {
    const subgroups = gpuDevice().subgroupKernels.find(
      ({ shape }) => shape.componentType === 'f16',
    );
    expect(subgroups, 'this adapter offers them').toBeDefined();
    before = gpuDevice().tuning;
    gpuDevice().tuning = { ...before, subgroups };
  });
  afterAll(() => (gpuDevice().tuning = before));

  test.each([
    [1, 1, 1, undefined],
    [67, 13, 131, 'gelu'],
    [600, 72, 68, undefined],
  ])('linear: %i rows, %i inputs, %i outputs, %s', (...sizes) =>
    checkOp({ ...linearCase(...sizes), half: true }),
  );

  test('an operand that is too large for them raises the overflow flag', async () => {
    const b = allocateFloats(40, 40, true);
    fill(b, 0);
    const { overflowed } = watchOverflow(true, () =>
      matmul({ a: upload(new Float32Array(1600).fill(1e5), 40), b, out: allocate(40, 40) }),
    );
    expect(await overflowed).toBe(true);
  });

  test('cross-entropy', () => checkOp({ ...crossEntropyCase(13, 8, 131, 500), half: true }));
});
