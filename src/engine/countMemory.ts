// Finds how much memory some work would take, without taking it: kernels are skipped, and buffers
// are only counted, by the same pool that the WebGPU device uses.
import * as tf from '@tensorflow/tfjs';
import { CountedBackend } from './countedBackend';
import { device, setDevice } from './device';
import { BufferPool } from './pool';

/** The peak of allocated bytes during `work`, which must create every matrix that it uses. */
export async function countMemory(work: () => unknown): Promise<number> {
  const real = device();
  const pool = new BufferPool({
    largest: Infinity,
    create: (size) => ({ size }),
    destroy: () => undefined,
  });
  const backend = new CountedBackend(pool);
  let peakBytes = 0;
  tf.registerBackend('counting', () => backend, -1);
  await tf.setBackend('counting');
  setDevice({
    info: real.info,
    capacity: Infinity,
    dryRun: true,
    allocate(shape, dtype) {
      const tensor = backend.allocate(shape, dtype);
      peakBytes = Math.max(peakBytes, pool.allocatedBytes);
      return tensor;
    },
    write: () => undefined,
    read: ({ rows, columns }) => Promise.resolve(new Float32Array(rows * columns)),
    allocatedBytes: () => pool.allocatedBytes,
    trim: () => {
      pool.trim();
    },
  });
  try {
    await work();
    return peakBytes;
  } finally {
    setDevice(real);
    await tf.setBackend(real.info.backend);
    tf.removeBackend('counting');
  }
}
