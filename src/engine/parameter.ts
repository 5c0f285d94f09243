// One matrix or vector of weights: either in a slab, where it can train, or frozen for good.
import { device, perBackend } from './device';
import type { FrozenWeights } from './frozenWeights';
import { ALIGNMENT, reshape, sliceRows, type Matrix } from './matrix';
import { quantize, type Quantization } from './quantization';
import type { Slab } from './slab';
import { writePanels } from './wasm/panels';

export type Initializer = { constant: number } | { deviation: number };

export interface ParameterSpec {
  /**
   * Tensors by name, with their shapes in PyTorch. Several are fused for speed, such as query, key
   * and value: matrices by rows, and vectors end to end.
   */
  shapes: Record<string, number[]>;
  initializer: Initializer;
  /** Layers from the top of the part that a schedule may freeze. Undefined above that part. */
  depth?: number;
}

export const sizeOfShape = (shape: readonly number[]): number =>
  shape.reduce((size, side) => size * side, 1);

export abstract class Parameter {
  readonly names: string[];
  /** A vector has one row. */
  readonly rows: number;
  readonly columns: number;
  /** Whether the present stage changes it. */
  abstract readonly trainable: boolean;

  constructor(readonly spec: ParameterSpec) {
    const shapes = Object.values(spec.shapes);
    const length = shapes.reduce((sum, [first]) => sum + first, 0);
    this.names = Object.keys(spec.shapes);
    this.rows = shapes[0].length === 1 ? 1 : length;
    this.columns = shapes[0].at(1) ?? length;
  }

  abstract get value(): Matrix;
  abstract get gradient(): Matrix;
  /** What a matrix product reads, which in mixed precision may be a 16-bit copy. */
  abstract operand(half: boolean): Matrix;
  /** Writes whole rows of one of its tensors, from the element `start` on. */
  abstract write(name: string, values: Float32Array, start: number): void;

  /** The element at which one of its tensors begins. */
  protected offsetOf(name: string): number {
    return this.names
      .slice(0, this.names.indexOf(name))
      .reduce((sum, earlier) => sum + sizeOfShape(this.spec.shapes[earlier]), 0);
  }
}

export class SlabParameter extends Parameter {
  trainable = true;

  constructor(
    spec: ParameterSpec,
    readonly slab: Slab,
    readonly start: number,
  ) {
    super(spec);
  }

  get value(): Matrix {
    return this.view('value');
  }

  get gradient(): Matrix {
    return this.view('gradient');
  }

  /** Elements taken in the slab, padding included. */
  get extent(): number {
    return Math.ceil((this.rows * this.columns) / ALIGNMENT) * ALIGNMENT;
  }

  operand(half: boolean): Matrix {
    return this.view(half ? 'half' : 'value');
  }

  /** The block that one of `names` refers to. */
  part(name: string, role = 'value'): Matrix {
    const [rows, columns] = [1, ...this.spec.shapes[name]].slice(-2);
    return reshape(this.view(role), rows, columns, this.offsetOf(name));
  }

  write(name: string, values: Float32Array, start: number): void {
    device().write(reshape(this.part(name), 1, values.length, start), values);
    this.slab.changed = true;
  }

  private view(role: string): Matrix {
    return reshape(this.slab.buffer(role), this.rows, this.columns, this.start);
  }
}

/** Writes whole rows, from `start` on, in the order that the backend's kernels read. */
const writeQuantized = perBackend<[weights: Matrix, start: number, words: Int32Array]>({
  webgpu(weights, start, words) {
    device().write(sliceRows(weights, { start, length: words.length / weights.columns }), words);
  },
  wasm: writePanels,
});

export class FrozenParameter extends Parameter {
  readonly trainable = false;

  constructor(
    spec: ParameterSpec,
    private readonly store: FrozenWeights,
    private readonly quantization: Quantization | undefined,
  ) {
    super(spec);
  }

  get value(): Matrix {
    return this.store.matrix(this.names[0], this.rows, this.columns, this.quantization);
  }

  get gradient(): never {
    throw new Error(`${this.names[0]} is frozen, and has no gradient.`);
  }

  operand(): Matrix {
    return this.value;
  }

  write(name: string, values: Float32Array, start: number): void {
    const { columns, quantization } = this;
    const first = this.offsetOf(name) + start;
    if (quantization) writeQuantized(this.value, first / columns, quantize(values, quantization));
    else device().write(reshape(this.value, 1, values.length, first), values);
    if (start + values.length === sizeOfShape(this.spec.shapes[name])) this.store.loaded.add(name);
  }
}
