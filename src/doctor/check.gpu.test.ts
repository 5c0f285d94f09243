import { afterEach, expect, test, vi } from 'vitest';
import { device } from '../engine/device';
import { TUNINGS } from '../engine/webgpu/tuning';
import { checkAdapter, describeStepDown, passed } from './check';
import { breakShaders } from './testing/breakShaders';

const settings = { tuning: TUNINGS.software, halfPrecision: false };

afterEach(() => vi.restoreAllMocks());

test('a sound adapter passes, and nothing is said', async () => {
  const check = await checkAdapter(settings);
  expect(check.attempts).toMatchObject([{ problem: undefined }]);
  expect(check.attempts[0].error).toBeGreaterThan(0);
  expect(describeStepDown(check)).toBeUndefined();
  expect(device().info.backend).toBe('webgpu');
});

test('a kernel that is wrong only in the backward pass sends the lab to WASM', async () => {
  breakShaders('normBackward', '- unit * across', '');
  const check = await checkAdapter(settings);
  expect(passed(check)).toBeUndefined();
  expect(describeStepDown(check)).toMatch(/RoBERTa's gradients in f32 was off by .*on the CPU/);
});
