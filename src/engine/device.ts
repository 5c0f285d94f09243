// The one open device, and what the rest of the engine may ask of it.
import type { DataType, Tensor } from '@tensorflow/tfjs';
import type { Matrix } from './matrix';

export type BackendName = 'webgpu' | 'wasm';

export interface DeviceInfo {
  backend: BackendName;
  /** The GPU as the browser names it, or the CPU threads in use. */
  adapter: string;
  /** True for a WebGPU adapter that is emulated on the CPU. */
  software: boolean;
  /** Whether matrices can be kept in 16 bits. */
  halfPrecision: boolean;
  /** Whether products use a GPU's matrix units, which round differently. */
  subgroupMatrices?: boolean;
}

export interface Device {
  readonly info: DeviceInfo;
  /** The most bytes that tensors can take, where the backend has a hard limit. */
  readonly capacity: number;
  /** In a dry run, memory and dispatches are only counted. */
  readonly dryRun?: boolean;
  /** Contents are unspecified. The tensor belongs to the enclosing `tf.tidy`. */
  allocate(shape: [number, number], dtype: DataType): Tensor;
  /** `matrix` must be contiguous and 32-bit, here and in `read`. */
  write(matrix: Matrix, values: Float32Array | Int32Array): void;
  /** Resolves to the contents at the time of the call; the matrix may be freed straight away. */
  read(matrix: Matrix): Promise<Float32Array>;
  allocatedBytes(): number;
  /** Gives back the memory that is kept for reuse. */
  trim(): void;
}

/** An allocation failed. Smaller micro-batches may get past it. */
export class OutOfMemoryError extends Error {}

let current: Device | undefined;

export function setDevice(opened: Device): void {
  current = opened;
}

export function device(): Device {
  if (!current) throw new Error('No device is open: call openDevice first.');
  return current;
}

/** Joins a kernel's two forms into one function that runs on the open device. */
export function perBackend<Args extends unknown[]>(
  forms: Record<BackendName, (...args: Args) => void>,
): (...args: Args) => void {
  return (...args) => {
    const { info, dryRun } = device();
    // A GPU form runs even so, as it allocates, and stops short of its dispatches by itself.
    if (!dryRun || info.backend === 'webgpu') forms[info.backend](...args);
  };
}
