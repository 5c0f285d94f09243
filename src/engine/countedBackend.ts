// A TensorFlow.js backend that has no kernels, and only counts the references to tensors' memory.
import * as tf from '@tensorflow/tfjs';

interface Allocator<Block> {
  acquire(bytes: number): Block;
  release(block: Block): void;
}

export class CountedBackend<Block> extends tf.KernelBackend {
  private readonly entries = new Map<object, { block: Block; references: number }>();

  constructor(private readonly allocator: Allocator<Block>) {
    super();
  }

  allocate(shape: [number, number], dtype: tf.DataType): tf.Tensor {
    const dataId = {};
    const block = this.allocator.acquire(shape[0] * shape[1] * 4);
    this.entries.set(dataId, { block, references: 1 });
    return tf.engine().makeTensorFromTensorInfo({ dataId, shape, dtype });
  }

  blockOf({ dataId }: tf.Tensor): Block {
    const entry = this.entries.get(dataId);
    if (!entry) throw new Error('A tensor was used after it was freed, or on another backend.');
    return entry.block;
  }

  override incRef(dataId: object): void {
    const entry = this.entries.get(dataId);
    if (entry) entry.references++;
  }

  override disposeData(dataId: object): boolean {
    const entry = this.entries.get(dataId);
    if (!entry) return true;
    if (--entry.references > 0) return false;
    this.allocator.release(entry.block);
    return this.entries.delete(dataId);
  }

  override numDataIds(): number {
    return this.entries.size;
  }

  override memory(): { unreliable: boolean } {
    return { unreliable: false };
  }

  override dispose(): void {
    this.entries.clear();
  }
}
