import { afterEach, expect, test, vi } from 'vitest';
import { gpuDevice } from '../engine/webgpu/device';
import { TUNINGS } from '../engine/webgpu/tuning';
import { checkAdapter, describeStepDown, passed } from './check';
import { breakShaders } from './testing/breakShaders';

const everything = () => ({
  tuning: { ...TUNINGS.hardware, subgroups: gpuDevice().subgroupKernels[0] },
  halfPrecision: true,
});

afterEach(() => vi.restoreAllMocks());

test('subgroup matrices that do not compile are given up, and f16 is kept', async () => {
  breakShaders('matmul', 'subgroupMatrixMultiplyAccumulate', 'renamedByTheBrowser');
  const check = await checkAdapter(everything());
  expect(passed(check)).toMatchObject({ halfPrecision: true, tuning: TUNINGS.hardware });
  expect(passed(check).tuning.subgroups).toBeUndefined();
  expect(describeStepDown(check)).toMatch(/refused work.*without subgroup matrices/);
});

test('a wrong conversion to f16 gives up subgroup matrices, and then f16', async () => {
  breakShaders('matmul', 'F16_MAX = 65504.0', 'F16_MAX = 0.5');
  const check = await checkAdapter(everything());
  expect(check.attempts.map(({ problem }) => problem !== undefined)).toEqual([true, true, false]);
  expect(passed(check).halfPrecision).toBe(false);
  expect(describeStepDown(check)).toMatch(/in f16 was .*without f16/);
});
