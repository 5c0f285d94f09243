// A flat buffer of weights that may train, with same-sized companions for gradients and optimiser state.
import { ALIGNMENT, allocateLasting, release, type Matrix } from './matrix';
import { copyInto, fill } from './ops/rows';

/** 128 MiB, the least that every WebGPU device can bind. Only a lone parameter may be larger. */
export const SLAB_ELEMENTS = 2 ** 25;

export class Slab {
  size = 0;
  /** Set when the weights change, until their 16-bit copy is made again. */
  changed = true;
  private readonly buffers = new Map<string, Matrix>();

  /** Biases and norms lie apart from the matrices, as they take no weight decay. */
  constructor(readonly decays: boolean) {}

  /** Allocated, as zeros, on first use. */
  buffer(role: string): Matrix {
    let buffer = this.buffers.get(role);
    if (!buffer) {
      const type = role === 'half' ? 'float16' : 'float32';
      buffer = allocateLasting(this.size / ALIGNMENT, ALIGNMENT, type);
      fill(buffer, 0);
      this.buffers.set(role, buffer);
      this.changed ||= role === 'half';
    }
    if (role === 'half' && this.changed) {
      copyInto(this.buffer('value'), buffer);
      this.changed = false;
    }
    return buffer;
  }

  free(roles: readonly string[] = [...this.buffers.keys()]): void {
    for (const role of roles) {
      const buffer = this.buffers.get(role);
      if (buffer) release(buffer);
      this.buffers.delete(role);
    }
  }
}
