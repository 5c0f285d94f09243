// TensorFlow.js's WebGPU backend, extended so that our pipelines share its compute pass and its
// tensors use our pool. Nothing else touches the backend's private fields; its version is pinned for them.
import { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { BufferPool } from '../pool';

interface Internals {
  commandEncoder: GPUCommandEncoder | null;
  computePassEncoder: GPUComputePassEncoder | null;
}

/** Each dispatch's uniforms take one slot: 256 bytes, WebGPU's alignment for dynamic offsets. */
export const UNIFORM_BYTES = 256;
const UNIFORM_SLOTS = 128;
/** Submissions stay short, or a laptop's watchdog resets the GPU. */
const FLOPS_PER_SUBMISSION = 2e10;

export interface Dispatch {
  pipeline: GPUComputePipeline;
  bindGroup: GPUBindGroup;
  buffers: GPUBuffer[];
  uniforms: Uint32Array;
  grid: [number, number];
  flops: number;
  /** Gives it a compute pass of its own, as only passes can be timed. */
  timestampWrites?: GPUComputePassTimestampWrites;
}

export class LabBackend extends WebGPUBackend {
  readonly uniformBuffer: GPUBuffer;
  readonly pool: BufferPool<GPUBuffer>;
  private readonly uniformWords = new Uint32Array((UNIFORM_SLOTS * UNIFORM_BYTES) / 4);
  private readonly unsubmitted = new Set<GPUBuffer>();
  private slots = 0;
  private flops = 0;

  constructor(device: GPUDevice, info: GPUAdapterInfo) {
    super(device, info);
    this.uniformBuffer = device.createBuffer({
      size: this.uniformWords.byteLength,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.pool = new BufferPool({
      largest: device.limits.maxBufferSize,
      create: (size) => device.createBuffer({ size, usage }),
      destroy: (buffer) => {
        if (this.unsubmitted.has(buffer)) this.flush();
        buffer.destroy();
      },
    });
    this.bufferManager.releaseBuffer = (buffer) => {
      this.pool.release(buffer);
    };
  }

  private get internals(): Internals {
    return this as unknown as Internals;
  }

  /** The buffer behind a tensor, taken from the pool on first use. */
  bufferOf(tensor: { dataId: object; size: number }): GPUBuffer {
    const data = this.tensorMap.get(tensor.dataId);
    data.resource ??= this.pool.acquire(tensor.size * 4);
    return data.resource as GPUBuffer;
  }

  record({ pipeline, bindGroup, buffers, uniforms, grid, flops, timestampWrites }: Dispatch): void {
    if (timestampWrites) this.endComputePassEncoder();
    const pass = (this.internals.computePassEncoder ??= this.encoder().beginComputePass({
      timestampWrites,
    }));
    this.uniformWords.set(uniforms, (this.slots * UNIFORM_BYTES) / 4);
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup, [this.slots * UNIFORM_BYTES]);
    pass.dispatchWorkgroups(grid[0], grid[1]);
    if (timestampWrites) this.endComputePassEncoder();
    for (const buffer of buffers) this.unsubmitted.add(buffer);
    this.flops += flops;
    if (++this.slots === UNIFORM_SLOTS || this.flops > FLOPS_PER_SUBMISSION) this.flush();
  }

  writeBytes(buffer: GPUBuffer, offset: number, values: ArrayBufferView): void {
    // A queue write overtakes commands that are recorded but not yet submitted.
    if (this.unsubmitted.has(buffer)) this.flush();
    this.queue.writeBuffer(buffer, offset, values.buffer, values.byteOffset, values.byteLength);
  }

  async readBytes(buffer: GPUBuffer, offset: number, bytes: number): Promise<ArrayBuffer> {
    const staging = this.device.createBuffer({
      size: bytes,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    this.endComputePassEncoder();
    this.encoder().copyBufferToBuffer(buffer, offset, staging, 0, bytes);
    this.flush();
    try {
      await staging.mapAsync(GPUMapMode.READ);
      return staging.getMappedRange().slice(0);
    } finally {
      staging.destroy();
    }
  }

  /** In nanoseconds. */
  async readTimestamps(querySet: GPUQuerySet, count: number): Promise<BigUint64Array> {
    const size = count * BigUint64Array.BYTES_PER_ELEMENT;
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    const buffer = this.device.createBuffer({ size, usage });
    this.endComputePassEncoder();
    this.encoder().resolveQuerySet(querySet, 0, count, buffer, 0);
    try {
      return new BigUint64Array(await this.readBytes(buffer, 0, size));
    } finally {
      buffer.destroy();
    }
  }

  override submitQueue(): void {
    this.queue.writeBuffer(
      this.uniformBuffer,
      0,
      this.uniformWords,
      0,
      (this.slots * UNIFORM_BYTES) / 4,
    );
    super.submitQueue();
    this.unsubmitted.clear();
    this.slots = this.flops = 0;
  }

  override dispose(): void {
    super.dispose();
    this.device.destroy();
  }

  private flush(): void {
    this.endComputePassEncoder();
    this.submitQueue();
  }

  private encoder(): GPUCommandEncoder {
    return (this.internals.commandEncoder ??= this.device.createCommandEncoder());
  }
}
