// Reverse-mode differentiation over fused ops. Unlike TensorFlow.js's own tape, it frees each
// saved activation as soon as its op is done, and lets ops add into lasting gradient buffers.
import type { Tensor } from '@tensorflow/tfjs';
import { allocateLike, release, retain, scoped, type Matrix } from './matrix';
import { addInto, fill } from './ops/rows';

interface Node {
  outputs: readonly Matrix[];
  saved: readonly Matrix[];
  backward: (gradients: (Matrix | undefined)[]) => void;
}

/** Gradients are kept by tensor, so a part of one would be given the gradient of the whole. */
function assertWhole({ tensor, offset, rows, columns, stride }: Matrix): void {
  if (offset !== 0 || rows !== tensor.shape[0] || columns !== stride)
    throw new Error('A slice has no gradient of its own: copy it with an op from ops/reshape.');
}

export class Tape {
  private readonly nodes: Node[] = [];
  private readonly tracked = new WeakSet<Tensor>();
  private readonly gradients = new Map<Tensor, Matrix>();

  /** Whether anything trainable led to this matrix. */
  tracks(matrix: Matrix | undefined): matrix is Matrix {
    return matrix !== undefined && this.tracked.has(matrix.tensor);
  }

  /** `backward` owns the gradient that it is given, and may overwrite it. */
  record(output: Matrix, saved: readonly Matrix[], backward: (gradient: Matrix) => void): void {
    this.recordMany([output], saved, ([gradient]) => {
      if (gradient) backward(gradient);
    });
  }

  recordMany(outputs: Node['outputs'], saved: Node['saved'], backward: Node['backward']): void {
    for (const output of outputs) this.tracked.add(output.tensor);
    this.nodes.push({ outputs, saved: saved.map(retain), backward });
  }

  /** Adds to the gradient of `matrix`. The caller must not use `gradient` afterwards. */
  add(matrix: Matrix, gradient: Matrix): void {
    if (!this.tracked.has(matrix.tensor)) return;
    assertWhole(matrix);
    const existing = this.gradients.get(matrix.tensor);
    if (existing) addInto(gradient, existing);
    else this.gradients.set(matrix.tensor, retain(gradient));
  }

  /** Where a kernel should put the gradient of `matrix`, and whether it must add to what is there. */
  destination(matrix: Matrix): { out: Matrix; accumulate: boolean } {
    assertWhole(matrix);
    const existing = this.gradients.get(matrix.tensor);
    if (existing) return { out: existing, accumulate: true };
    const out = allocateLike(matrix);
    this.add(matrix, out);
    return { out, accumulate: false };
  }

  /** The gradient of `matrix` so far, for a kernel that adds to it. */
  accumulator(matrix: Matrix): Matrix {
    const { out, accumulate } = this.destination(matrix);
    if (!accumulate) fill(out, 0);
    return out;
  }

  get length(): number {
    return this.nodes.length;
  }

  /** Runs the ops recorded since the tape had length `until`, last first. */
  backward(until = 0): void {
    for (const node of this.nodes.splice(until).reverse()) {
      const gradients = node.outputs.map(({ tensor }) => this.take(tensor));
      if (gradients.some(Boolean)) {
        scoped(() => {
          node.backward(gradients);
        });
      }
      for (const matrix of [...gradients, ...node.saved]) if (matrix) release(matrix);
    }
  }

  /** Forgets the ops recorded since the tape had length `from`, and frees what they saved. */
  discard(from: number): void {
    for (const node of this.nodes.splice(from)) node.saved.forEach(release);
  }

  private take(tensor: Tensor): Matrix | undefined {
    const gradient = this.gradients.get(tensor);
    this.gradients.delete(tensor);
    return gradient;
  }
}
