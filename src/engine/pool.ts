// Reuses device buffers between batches whose lengths never repeat. TensorFlow.js's own pool
// matches sizes exactly and never shrinks, so packed batches would make it grow without end.

const SMALLEST = 256;
const CLASSES_PER_DOUBLING = 8;

const classOf = (bytes: number) =>
  Math.ceil(Math.log2(Math.max(1, bytes / SMALLEST)) * CLASSES_PER_DOUBLING - 1e-9);

export interface Allocator<Buffer> {
  /** No buffer is rounded up past this. */
  largest: number;
  create(bytes: number): Buffer;
  destroy(buffer: Buffer): void;
}

export class BufferPool<Buffer extends { size: number }> {
  allocatedBytes = 0;
  /** By class, with the oldest last. */
  private readonly free: (Buffer[] | undefined)[] = [];
  private readonly origins = new WeakMap<Buffer, { sizeClass: number; serial: number }>();
  private created = 0;

  constructor(private readonly allocator: Allocator<Buffer>) {}

  /** Takes the tightest free buffer of up to four times the size, or makes one. */
  acquire(bytes: number): Buffer {
    const wanted = classOf(bytes);
    for (let step = 0; step <= 2 * CLASSES_PER_DOUBLING; step++) {
      const buffer = this.free[wanted + step]?.pop();
      if (buffer && buffer.size >= bytes) return buffer;
      if (buffer) this.discard(buffer);
    }
    // The new buffer can stand in for a slightly smaller one, so that one goes.
    for (let step = 1; step <= CLASSES_PER_DOUBLING; step++) {
      const outgrown = this.free[wanted - step]?.pop();
      if (!outgrown) continue;
      this.discard(outgrown);
      break;
    }
    const rounded = SMALLEST * Math.ceil(2 ** (wanted / CLASSES_PER_DOUBLING));
    const buffer = this.allocator.create(
      Math.max(bytes, Math.min(rounded, this.allocator.largest)),
    );
    this.origins.set(buffer, { sizeClass: wanted, serial: this.created++ });
    this.allocatedBytes += buffer.size;
    return buffer;
  }

  /** The oldest free buffer goes first, so that repeated work gets the same buffers, and its bind groups are reused. */
  release(buffer: Buffer): void {
    const { sizeClass, serial } = this.origins.get(buffer) ?? { sizeClass: 0, serial: 0 };
    const free = (this.free[sizeClass] ??= []);
    const newer = free.findLastIndex((other) => (this.origins.get(other)?.serial ?? 0) > serial);
    free.splice(newer + 1, 0, buffer);
  }

  /** Gives every free buffer back to the device. */
  trim(): void {
    for (const buffer of this.free.splice(0).flat()) if (buffer) this.discard(buffer);
  }

  private discard(buffer: Buffer): void {
    this.allocatedBytes -= buffer.size;
    this.allocator.destroy(buffer);
  }
}
