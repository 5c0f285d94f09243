// Opens a WebGPU adapter as the engine's device, and turns its faults into errors.
import * as tf from '@tensorflow/tfjs';
import { describeAdapter, isSoftware } from '../chooseBackend';
import { device, OutOfMemoryError, type Device, type DeviceInfo } from '../device';
import type { Matrix } from '../matrix';
import { LabBackend } from './backend';
import type { Profiler } from './profiler';
import {
  SUBGROUP_FEATURES,
  subgroupKernels,
  TUNINGS,
  type SubgroupKernel,
  type Tuning,
} from './tuning';

export class WebGpuDevice implements Device {
  readonly capacity = Infinity;
  tuning: Tuning;
  /** The most 32-bit values that one kernel can see of one buffer. */
  bindingElements: number;
  /** `[1, 1]`: not zero once a value has been too large to store in 16 bits. */
  readonly overflow: Matrix;
  /** While there is one, it is shown every dispatch. */
  profiler: Profiler | undefined;
  private fault: Error | undefined;

  constructor(
    readonly backend: LabBackend,
    readonly info: DeviceInfo,
    /** Those that the adapter offers. None is used unless a trial finds it right and faster. */
    readonly subgroupKernels: SubgroupKernel[],
  ) {
    const gpu = backend.device;
    this.tuning = info.software ? TUNINGS.software : TUNINGS.hardware;
    this.bindingElements = Math.floor(gpu.limits.maxStorageBufferBindingSize / 4);
    this.overflow = {
      tensor: this.allocate([1, 1], 'float32'),
      offset: 0,
      rows: 1,
      columns: 1,
      stride: 1,
      half: false,
    };
    gpu.addEventListener('uncapturederror', ({ error }) => {
      this.fault ??=
        error instanceof GPUOutOfMemoryError
          ? new OutOfMemoryError(`The GPU ran out of memory: ${error.message}`)
          : new Error(`The GPU refused work: ${error.message}`);
    });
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
      .catch(async (error: unknown) => {
        // A read can fail a moment before the device says that it is lost.
        await Promise.race([
          this.backend.device.lost,
          new Promise((resolve) => setTimeout(resolve, 1000)),
        ]);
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

let opened: WebGpuDevice | undefined;

/** The adapter's device, for use inside a WebGPU kernel. It stays the same through a dry run. */
export function gpuDevice(): WebGpuDevice {
  if (!opened || device().info.backend !== 'webgpu')
    throw new Error('A GPU kernel was called on another backend.');
  return opened;
}

/** What may be used of an adapter. By default, all that it has but subgroup matrices. */
export interface GpuSettings {
  tuning: Tuning;
  halfPrecision: boolean;
}

export async function openWebGpu(
  adapter: GPUAdapter,
  settings?: GpuSettings,
): Promise<WebGpuDevice> {
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const halfPrecision = adapter.features.has('shader-f16') && settings?.halfPrecision !== false;
  const gpu = await adapter.requestDevice({
    requiredFeatures: ['shader-f16', 'timestamp-query', ...SUBGROUP_FEATURES].filter((name) =>
      adapter.features.has(name),
    ) as GPUFeatureName[],
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
  const backend = new LabBackend(gpu, adapter.info);
  if (tf.findBackendFactory('webgpu') as unknown) tf.removeBackend('webgpu');
  tf.registerBackend('webgpu', () => backend);
  await tf.setBackend('webgpu');

  opened = new WebGpuDevice(
    backend,
    {
      backend: 'webgpu',
      adapter: describeAdapter(adapter),
      software: isSoftware(adapter),
      halfPrecision,
      subgroupMatrices: settings?.tuning.subgroups !== undefined,
    },
    subgroupKernels(adapter),
  );
  if (settings) opened.tuning = settings.tuning;
  return opened;
}
