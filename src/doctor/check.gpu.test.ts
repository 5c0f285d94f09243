import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { gpuDevice } from '../engine/webgpu/device';
import { TUNINGS } from '../engine/webgpu/tuning';
import { checkAdapter, describeStepDown } from './check';
import { announce } from './notices';
import { openChecked, reopenFor } from './openChecked';
import { breakShaders } from './testing/breakShaders';

// The adapter passes for real hardware, and what a browser would keep lies in memory.
const remembered = vi.hoisted(() => new Map());
vi.mock('./notices', () => ({ announce: vi.fn() }));
vi.mock('./rememberedChecks', () => ({
  keyOf: (_, subgroups) => String(subgroups),
  recallCheck: async (key) => remembered.get(key),
  rememberChecks: async (checks) => checks.forEach((entry) => remembered.set(...entry)),
}));
vi.mock('../engine/chooseBackend', async (original) => ({
  ...(await original()),
  isSoftware: () => false,
}));
vi.mock('../engine/ops/matmul/trial', () => ({ runTrial: async () => TUNINGS.software }));

beforeEach(() => {
  navigator.locks ??= { request: (_, work) => work() };
  remembered.clear();
  announce.mockClear();
});
afterEach(() => vi.restoreAllMocks());

test('a sound adapter passes, and nothing is said', async () => {
  const check = await checkAdapter({ tuning: TUNINGS.software, halfPrecision: false });
  expect(check.attempts).toMatchObject([{ problem: undefined }]);
  expect(check.attempts[0].error).toBeGreaterThan(0);
  expect(describeStepDown(check)).toBeUndefined();
});

test('a kernel that is wrong only in the backward pass sends jobs to WASM, and that is said and remembered', async () => {
  const compiling = breakShaders('normBackward', '- unit * across', '');
  expect((await openChecked('webgpu')).backend).toBe('wasm');
  const text = expect.stringMatching(/RoBERTa's gradients in f32 was .*on the CPU/);
  expect(announce).toHaveBeenCalledExactlyOnceWith({ backend: 'wasm', text });

  compiling.mockClear();
  expect((await openChecked('webgpu')).backend).toBe('wasm');
  expect(compiling).not.toHaveBeenCalled();
  await expect(reopenFor({ device: { backend: 'webgpu' } })).rejects.toThrow(/began on WebGPU/);
});

test.each([false, true])(
  'a run resumes with the rounding that it began with (subgroup matrices: %s)',
  async (began) => {
    const passing = (subgroups) => ({
      attempts: [
        {
          tuning: { ...TUNINGS.software, subgroups: subgroups ? {} : undefined },
          halfPrecision: false,
          error: 0,
        },
      ],
    });
    remembered.set('undefined', passing(!began)).set(String(began), passing(began));
    expect((await openChecked('webgpu')).subgroupMatrices).toBe(!began);
    await reopenFor({ device: { backend: 'webgpu', subgroupMatrices: began } });
    expect(gpuDevice().tuning.subgroups !== undefined).toBe(began);
    expect(announce).not.toHaveBeenCalled();
  },
);
