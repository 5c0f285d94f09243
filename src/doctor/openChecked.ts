// Opens the device for a job. Before its first job, a GPU is tuned and checked, and the outcome is kept.

import {
  chooseBackend,
  isSoftware,
  needAdapter,
  type BackendChoice,
} from '../engine/chooseBackend';
import type { DeviceInfo } from '../engine/device';
import { openDevice } from '../engine/openDevice';
import { runTrial } from '../engine/ops/matmul/trial';
import { gpuDevice, type GpuSettings } from '../engine/webgpu/device';
import { platform } from '../platform/platform';
import type { Run } from '../training/run';
import { checkAdapter, describeStepDown, passed, type Check } from './check';
import { announce } from './notices';
import { keyOf, recallCheck, rememberChecks } from './rememberedChecks';

/** The fastest settings, unchecked. An emulator's are known. `subgroups` overrules the trial. */
export async function fastestSettings(subgroups?: boolean): Promise<GpuSettings> {
  const { software, halfPrecision } = await openDevice('webgpu');
  const { tuning: usual, subgroupKernels } = gpuDevice();
  const tuning = software ? usual : await runTrial();
  if (subgroups === undefined) return { tuning, halfPrecision };
  return {
    tuning: { ...tuning, subgroups: subgroups ? subgroupKernels.at(0) : undefined },
    halfPrecision,
  };
}

function checkOnce(adapter: GPUAdapter, subgroups?: boolean): Promise<Check> {
  const key = keyOf(adapter, subgroups);
  // Two workers that start together would spoil each other's timing.
  return platform().withLock('adapter check', async () => {
    const known = await recallCheck(key);
    if (known) return known;
    const check = await checkAdapter(await fastestSettings(subgroups));
    // A fault such as a lost device may pass, so only the outcome of a comparison is kept.
    if (check.attempts.at(-1)?.error !== undefined) await rememberChecks([[key, check]]);
    return check;
  });
}

/** An emulated adapter is not checked: the tests run on those, and only a user who asks gets one. */
export async function openChecked(choice: BackendChoice, subgroups?: boolean): Promise<DeviceInfo> {
  const backend = await chooseBackend(choice);
  if (backend === 'wasm') return openDevice(backend);
  const adapter = await needAdapter();
  if (isSoftware(adapter)) return openDevice(backend);
  const check = await checkOnce(adapter, subgroups);
  const settings = passed(check);
  const info = await openDevice(settings ? 'webgpu' : 'wasm', settings);
  const text = describeStepDown(check);
  if (text) announce({ text, backend: info.backend });
  return info;
}

/** Opens the device with whatever decided a run's rounding when it began. */
export async function reopenFor({
  device: began,
  fit,
}: Pick<Run, 'device' | 'fit'>): Promise<DeviceInfo> {
  let info = await openChecked(began.backend);
  const { subgroupMatrices = false } = began;
  if (!!info.subgroupMatrices !== subgroupMatrices)
    info = await openChecked(began.backend, subgroupMatrices);
  if (info.backend !== began.backend || (fit?.half && !info.halfPrecision)) {
    throw new Error(
      `This run began on WebGPU${fit?.half ? ' in f16' : ''}, which this device cannot be used for. Resume it where it began, or clone it to start again here.`,
    );
  }
  if (subgroupMatrices && !info.subgroupMatrices) {
    const text =
      'This run began with subgroup matrices, which cannot be used here. It goes on with slightly different rounding.';
    announce({ text, backend: info.backend });
  }
  return info;
}
