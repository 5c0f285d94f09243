// Finds how much memory some work would take, without taking it: kernels are skipped, and buffers
// are only counted, by the same pool that the WebGPU device uses.
import * as tf from '@tensorflow/tfjs';
import { device, setDevice } from './device';
import { BufferPool } from './pool';

interface Entry {
  buffer: { size: number };
  references: number;
}

class CountingBackend extends tf.KernelBackend {
  peakBytes = 0;
  readonly pool = new BufferPool<Entry['buffer']>({
    largest: Infinity,
    create: (size) => ({ size }),
    destroy: () => undefined,
  });
  private readonly entries = new Map<object, Entry>();

  allocate(shape: [number, number], dtype: tf.DataType): tf.Tensor {
    const dataId = {};
    this.entries.set(dataId, { buffer: this.pool.acquire(shape[0] * shape[1] * 4), references: 1 });
    this.peakBytes = Math.max(this.peakBytes, this.pool.allocatedBytes);
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype });
  }

  override incRef(dataId: object): void {
    const entry = this.entries.get(dataId);
    if (entry) entry.references++;
  }

  override disposeData(dataId: object): boolean {
    const entry = this.entries.get(dataId);
    if (!entry) return true;
    if (--entry.references > 0) return false;
    this.pool.release(entry.buffer);
    return this.entries.delete(dataId);
  }

  override dispose(): void {
    this.entries.clear();
  }
}

/** The peak of allocated bytes during `work`, which must create every matrix that it uses. */
export async function countMemory(work: () => unknown): Promise<number> {
  const real = device();
  const backend = new CountingBackend();
  tf.registerBackend('counting', () => backend, -1);
  await tf.setBackend('counting');
  setDevice({
    info: real.info,
    capacity: Infinity,
    dryRun: true,
    allocate: (shape, dtype) => backend.allocate(shape, dtype),
    write: () => undefined,
    read: ({ rows, columns }) => Promise.resolve(new Float32Array(rows * columns)),
    allocatedBytes: () => backend.pool.allocatedBytes,
    trim: () => {
      backend.pool.trim();
    },
  });
  try {
    await work();
    return backend.peakBytes;
  } finally {
    setDevice(real);
    await tf.setBackend(real.info.backend);
    tf.removeBackend('counting');
  }
}
