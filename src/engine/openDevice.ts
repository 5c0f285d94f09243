// Opens WebGPU or WASM as TensorFlow.js's backend, and as the engine's device. Jobs open it
// through doctor/openChecked.ts, which first makes sure of a GPU.
import { chooseBackend, needAdapter, type BackendChoice } from './chooseBackend';
import { setDevice, type DeviceInfo } from './device';
import { openWasm } from './wasm/device';
import { openWebGpu, type GpuSettings } from './webgpu/device';

export async function openDevice(
  choice: BackendChoice,
  settings?: GpuSettings,
): Promise<DeviceInfo> {
  const opened =
    (await chooseBackend(choice)) === 'wasm'
      ? await openWasm()
      : await openWebGpu(await needAdapter(), settings);
  setDevice(opened);
  return opened.info;
}
