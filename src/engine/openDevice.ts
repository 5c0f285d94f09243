// Opens WebGPU or WASM as TensorFlow.js's backend, and as the engine's device.
import { chooseBackend, needAdapter, type BackendChoice } from './chooseBackend';
import { setDevice, type DeviceInfo } from './device';
import { tune } from './ops/matmul/trial';
import { openWasm } from './wasm/device';
import { openWebGpu } from './webgpu/device';

export async function openDevice(choice: BackendChoice): Promise<DeviceInfo> {
  const opened =
    (await chooseBackend(choice)) === 'wasm'
      ? await openWasm()
      : await openWebGpu(await needAdapter());
  setDevice(opened);
  if (opened.info.backend === 'webgpu') await tune();
  return opened.info;
}
