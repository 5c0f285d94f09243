import { expect, test } from 'vitest';
import { withGpuSettings } from '../../testing/compare';
import { gpuDevice } from '../../webgpu/device';
import { TUNINGS } from '../../webgpu/tuning';
import { runTrial } from './trial';

const subgroups = { kind: 'subgroup' };
withGpuSettings({ subgroupKernels: [subgroups] });

/** Stands for an adapter on which one tuning is twice as fast, and subgroup matrices gain a factor. */
const adapter = (fastest, gain) => async () => {
  const { tuning } = gpuDevice();
  return (tuning.matmul === TUNINGS[fastest].matmul ? 2 : 1) * (tuning.subgroups ? gain : 1);
};

test.each(['hardware', 'small workgroups', 'few registers'])(
  'the trial finds that "%s" is fastest, and leaves the device as it was',
  async (fastest) => {
    const before = gpuDevice().tuning;
    expect(await runTrial(adapter(fastest, 0.5))).toBe(TUNINGS[fastest]);
    expect(gpuDevice().tuning).toBe(before);
  },
);

test('subgroup matrices are taken only for a clear gain', async () => {
  expect((await runTrial(adapter('hardware', 1.1))).subgroups).toBeUndefined();
  expect((await runTrial(adapter('hardware', 1.5))).subgroups).toBe(subgroups);
});

test('a kernel that does not compile loses, however fast it seems', async () => {
  const chosen = await runTrial(() => {
    if (gpuDevice().tuning.subgroups)
      gpuDevice().backend.device.createShaderModule({ code: 'broken' });
    return adapter('few registers', 100)();
  });
  expect(chosen).toBe(TUNINGS['few registers']);
});
