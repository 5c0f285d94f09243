// WebGPU in Node, by the optional `webgpu` package.
import { existsSync } from 'node:fs';

/** Where there is none, Dawn's search for one fills stderr with its drivers' complaints. */
export const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some(existsSync);

/** The same as Chromium's --enable-unsafe-webgpu gives: half precision and subgroup matrices. */
const TOGGLES = 'allow_unsafe_apis,use_vulkan_memory_model,vulkan_enable_f16_on_nvidia';

/** Undefined where the package is not installed, or its binary does not load. */
export async function openDawn(): Promise<GPU | undefined> {
  const dawn = await import('webgpu').catch(() => undefined);
  if (!dawn) return undefined;
  Object.assign(globalThis, dawn.globals);
  const gpu = dawn.create([`enable-dawn-features=${TOGGLES}`]);
  // TensorFlow.js looks for it there. Node has a `navigator` only from version 21.
  const global = globalThis as { navigator?: object };
  Object.assign((global.navigator ??= {}), { gpu });
  return gpu;
}
