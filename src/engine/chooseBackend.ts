// Chooses between WebGPU and WASM. It loads neither, so the page may ask too.
import type { BackendName } from './device';

export type BackendChoice = BackendName | 'auto';

export async function findAdapter(): Promise<GPUAdapter | null> {
  const gpu = (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  return (await gpu?.requestAdapter({ powerPreference: 'high-performance' })) ?? null;
}

export async function needAdapter(): Promise<GPUAdapter> {
  const adapter = await findAdapter();
  if (!adapter) throw new Error('This browser offers no WebGPU adapter. Use the WASM backend.');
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
  const adapter = await findAdapter();
  return adapter && !isSoftware(adapter) ? 'webgpu' : 'wasm';
}
