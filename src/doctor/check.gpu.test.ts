import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { gpuDevice } from '../engine/webgpu/device';
import { TUNINGS } from '../engine/webgpu/tuning';

import { platform } from '../platform/platform';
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

vi.mock('../engine/ops/matmul/trial', () => ({ runTrial: async () => TUNINGS.software }));

beforeEach(async () => {
  const real = await platform().gpu(true);
  const requestAdapter = () => real.requestAdapter();
  const gpu = {
    async requestAdapter() {
      const adapter = await requestAdapter();
      return {
        info: { vendor: 'test', architecture: 'hardware' },
        features: new Set(),
        limits: adapter.limits,
        requestDevice: (descriptor) => adapter.requestDevice(descriptor),
      };
    },
  };
  vi.spyOn(platform(), 'gpu').mockResolvedValue(gpu);

  remembered.clear();
  announce.mockClear();
});
afterEach(() => {
  vi.restoreAllMocks();
});

test('a sound adapter passes and is used, and nothing is said', async () => {
  expect((await openChecked('auto')).backend).toBe('webgpu');
  const [{ attempts }] = remembered.values();
  expect(attempts).toMatchObject([{ problem: undefined }]);
  expect(attempts[0].error).toBeGreaterThan(0);
  expect(announce).not.toHaveBeenCalled();
});

test('a kernel that is wrong only in the backward pass sends jobs to WASM, and that is said and remembered', async () => {
  const compiling = breakShaders('normBackward', '- unit * across', '');
  expect((await openChecked('auto')).backend).toBe('wasm');
  const text = expect.stringMatching(/RoBERTa's gradients in f32 was .*on the CPU/);
  expect(announce).toHaveBeenCalledExactlyOnceWith({ backend: 'wasm', text });

  compiling.mockClear();
  expect((await openChecked('auto')).backend).toBe('wasm');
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
    expect((await openChecked('auto')).subgroupMatrices).toBe(!began);
    await reopenFor({ device: { backend: 'webgpu', subgroupMatrices: began } });
    expect(gpuDevice().tuning.subgroups !== undefined).toBe(began);
    expect(announce).not.toHaveBeenCalled();
  },
);
