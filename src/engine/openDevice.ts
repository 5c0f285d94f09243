// Chooses between WebGPU and WASM, and opens the choice as TensorFlow.js's backend.
import { setDevice, type BackendName, type DeviceInfo } from './device';
import { openWasm } from './wasm/device';
import { isSoftware, openWebGpu } from './webgpu/device';

export type BackendChoice = BackendName | 'auto';

async function findAdapter(): Promise<GPUAdapter | null> {
  const gpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  return (await gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? null;
}

/** `auto` takes WebGPU only on real hardware: a software adapter is far slower than WASM. */
export async function chooseBackend(choice: BackendChoice): Promise<BackendName> {
  if (choice !== 'auto') return choice;
  const adapter = await findAdapter();
  return adapter && !isSoftware(adapter) ? 'webgpu' : 'wasm';
}

export async function openDevice(choice: BackendChoice): Promise<DeviceInfo> {
  const opened =
    (await chooseBackend(choice)) === 'wasm'
      ? await openWasm()
      : await openWebGpu(await needAdapter());
  setDevice(opened);
  return opened.info;
}

async function needAdapter(): Promise<GPUAdapter> {
  const adapter = await findAdapter();
  if (!adapter) throw new Error('This browser offers no WebGPU adapter. Use the WASM backend.');
  return adapter;
}
