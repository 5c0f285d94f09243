// Chooses between WebGPU and WASM. It loads neither, so the page may ask too.
import { platform } from '../platform/platform';
import type { BackendName } from './device';

export type BackendChoice = BackendName | 'auto';

export async function findAdapter(evenEmulated = true): Promise<GPUAdapter | null> {
  const gpu = await platform().gpu(evenEmulated);
  return (await gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? null;
}

export async function needAdapter(): Promise<GPUAdapter> {
  const adapter = await findAdapter();
  if (!adapter) throw new Error(platform().noGpu);
  return adapter;
}

export function describeAdapter({ info }: GPUAdapter): string {
  return (
    [info.vendor, info.architecture, info.description].filter(Boolean).join(' ') || 'unnamed GPU'
  );
}

export function isSoftware({ info }: GPUAdapter): boolean {
  return info.isFallbackAdapter || /swiftshader|software/i.test(info.architecture);
}

/** `auto` takes WebGPU only on real hardware: a software adapter is far slower than WASM. */
export async function chooseBackend(choice: BackendChoice): Promise<BackendName> {
  if (choice !== 'auto') return choice;
  const adapter = await findAdapter(false);
  return adapter && !isSoftware(adapter) ? 'webgpu' : 'wasm';
}
