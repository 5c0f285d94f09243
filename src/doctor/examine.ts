// The work behind `doctor` and `bench --profile`.
import { describeAdapter, findAdapter, isSoftware } from '../engine/chooseBackend';
import { openDevice } from '../engine/openDevice';
import { gpuDevice } from '../engine/webgpu/device';
import { checkAdapter, describeStepDown, passed } from './check';
import { fastestSettings, openChecked } from './openChecked';
import { countModel, matmulLimit, timeModel } from './profile';
import type { Diagnosis, Profile, ProfiledModel } from './report';

const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeWorkgroupStorageSize',
  'maxComputeInvocationsPerWorkgroup',
] as const;

/** An emulator would take hours over these models, so there their dispatches are only counted. */
async function profileOpenGpu(models: readonly ProfiledModel[]): Promise<Profile> {
  const { info } = gpuDevice();
  const workloads = [];
  for (const model of models)
    workloads.push(...(await (info.software ? countModel : timeModel)(model)));
  return { device: info, limit: await matmulLimit(), workloads };
}

export async function profile(
  models: readonly ProfiledModel[],
  precision?: 'f32',
): Promise<Profile> {
  const { backend } = await openChecked('webgpu');
  if (backend !== 'webgpu')
    throw new Error('This GPU failed its check, so there is nothing to profile.');
  if (precision)
    await openDevice(backend, {
      tuning: { ...gpuDevice().tuning, subgroups: undefined },
      halfPrecision: false,
    });
  return profileOpenGpu(models);
}

/** Checks afresh, whatever the browser remembers. */
export async function diagnose(): Promise<Diagnosis> {
  const machine = { browser: navigator.userAgent, cpu: (await openDevice('wasm')).adapter };
  const adapter = await findAdapter();
  if (!adapter) return machine;
  const check = await checkAdapter(await fastestSettings());
  const settings = passed(check);
  if (settings) await openDevice('webgpu', settings);
  return {
    ...machine,
    gpu: {
      adapter: describeAdapter(adapter),
      software: isSoftware(adapter),
      features: [...adapter.features].filter((name) => /f16|subgroup|timestamp/.test(name)).sort(),
      limits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
      attempts: check.attempts,
      stepDown: describeStepDown(check),
      profile: settings && (await profileOpenGpu(['small'])),
    },
  };
}
