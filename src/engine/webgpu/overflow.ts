// Tells whether work in mixed precision met a value too large for 16 bits.
import { gpuDevice } from './device';

/** `work` must queue all its kernels before it returns. Without `half`, nothing can overflow. */
export function watchOverflow<Result>(
  half: boolean,
  work: () => Result,
): { result: Result; overflowed: Promise<boolean> } {
  if (!half) return { result: work(), overflowed: Promise.resolve(false) };
  const gpu = gpuDevice();
  gpu.write(gpu.overflow, Float32Array.of(0));
  const result = work();
  return { result, overflowed: gpu.read(gpu.overflow).then(([flag]) => flag !== 0) };
}
