// Opens a WebGPU adapter as the engine's device, and turns its faults into errors.
import * as tf from '@tensorflow/tfjs';
import { describeAdapter, isSoftware } from '../chooseBackend';
import { device, type Device, type DeviceInfo } from '../device';
import type { Matrix } from '../matrix';
import { LabBackend } from './backend';

/** How kernels are shaped for one kind of adapter. Results agree whichever is used. */
export interface Tuning {
  /** Threads that share one row of a reduction. */
  rowLanes: 1 | 64;
  /** Whether matrix products pass their tiles through workgroup memory. */
  stagedTiles: boolean;
}

/** Barriers are emulated at great cost on a CPU, while a GPU needs them to coalesce its reads. */
export const TUNINGS = {
  hardware: { rowLanes: 64, stagedTiles: true },
  software: { rowLanes: 1, stagedTiles: false },
} satisfies Record<string, Tuning>;

export class WebGpuDevice implements Device {
  readonly capacity = Infinity;
  tuning: Tuning;
  /** The most 32-bit values that one kernel can see of one buffer. */
  bindingElements: number;
  private fault: Error | undefined;

  constructor(
    readonly backend: LabBackend,
    readonly info: DeviceInfo,
  ) {
    const gpu = backend.device;
    this.tuning = info.software ? TUNINGS.software : TUNINGS.hardware;
    this.bindingElements = Math.floor(gpu.limits.maxStorageBufferBindingSize / 4);
    gpu.onuncapturederror = ({ error }) => {
      const summary =
        error instanceof GPUOutOfMemoryError ? 'The GPU ran out of memory' : 'The GPU refused work';
      this.fault ??= new Error(`${summary}: ${error.message}`);
    };
    void gpu.lost.then(({ message }) => {
      this.fault ??= new Error(`The GPU device was lost: ${message}`);
    });
  }

  allocate(shape: [number, number], dtype: tf.DataType): tf.Tensor {
    return tf.engine().makeTensorFromTensorInfo(this.backend.makeTensorInfo(shape, dtype));
  }

  write({ tensor, offset }: Matrix, values: Float32Array | Int32Array): void {
    this.backend.writeBytes(this.backend.bufferOf(tensor), offset * 4, values);
  }

  async read({ tensor, offset, rows, columns }: Matrix): Promise<Float32Array> {
    const bytes = await this.backend
      .readBytes(this.backend.bufferOf(tensor), offset * 4, rows * columns * 4)
      .catch((error: unknown) => {
        throw this.fault ?? error;
      });
    if (this.fault) throw this.fault;
    return new Float32Array(bytes);
  }

  allocatedBytes(): number {
    return this.backend.pool.allocatedBytes;
  }

  trim(): void {
    this.backend.pool.trim();
  }
}

/** The open device, for use inside a WebGPU kernel. */
export function gpuDevice(): WebGpuDevice {
  return device() as WebGpuDevice;
}

export async function openWebGpu(adapter: GPUAdapter): Promise<WebGpuDevice> {
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const halfPrecision = adapter.features.has('shader-f16');
  const gpu = await adapter.requestDevice({
    requiredFeatures: halfPrecision ? ['shader-f16'] : [],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
  const backend = new LabBackend(gpu, adapter.info);
  if (tf.findBackendFactory('webgpu') as unknown) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => backend);
  await tf.setBackend('webgpu');

  return new WebGpuDevice(backend, {
    backend: 'webgpu',
    adapter: describeAdapter(adapter),
    software: isSoftware(adapter),
    halfPrecision,
  });
}
