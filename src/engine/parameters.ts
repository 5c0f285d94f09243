// A model's weights and gradients, laid end to end in a few flat buffers and addressed by name.
import { device } from './device';
import { allocateLasting, download, release, reshape, type Matrix } from './matrix';
import { copyInto, fill } from './ops/rows';
import { Random } from './random';

/** Parameters start on multiples of this, as WebGPU binds buffers at 256-byte offsets. */
export const ALIGNMENT = 64;
/** 128 MiB, the least that every WebGPU device can bind. Only a lone parameter may be larger. */
const SLAB_ELEMENTS = 2 ** 25;

/** A flat buffer of weights, with same-sized companions for gradients and optimiser state. */
export class Slab {
  size = 0;
  /** Set when the weights change, until their 16-bit copy is made again. */
  changed = true;
  private readonly buffers = new Map<string, Matrix>();

  /** Biases and norms lie apart from the matrices, as they take no weight decay. */
  constructor(readonly decays: boolean) {}

  /** Allocated, as zeros, on first use: a model that only decodes never pays for gradients. */
  buffer(role: string): Matrix {
    let buffer = this.buffers.get(role);
    if (!buffer) {
      buffer = allocateLasting(this.size / ALIGNMENT, ALIGNMENT, role === 'half');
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

export type Initializer = { constant: number } | { deviation: number };

export class Parameter {
  trainable = true;

  constructor(
    /** Several names mean equal blocks of rows fused for speed, such as query, key and value. */
    readonly names: readonly string[],
    readonly rows: number,
    readonly columns: number,
    readonly initializer: Initializer,
    readonly slab: Slab,
    readonly start: number,
  ) {}

  get value(): Matrix {
    return this.view('value');
  }

  get gradient(): Matrix {
    return this.view('gradient');
  }

  /** What a matrix product reads: the weights themselves, or their 16-bit copy. */
  operand(half: boolean): Matrix {
    return this.view(half ? 'half' : 'value');
  }

  /** Elements taken in the slab, padding included. */
  get extent(): number {
    return Math.ceil((this.rows * this.columns) / ALIGNMENT) * ALIGNMENT;
  }

  /** The block that one of `names` refers to. */
  part(name: string, role = 'value'): Matrix {
    const size = (this.rows * this.columns) / this.names.length;
    const rows = Math.max(1, this.rows / this.names.length);
    return reshape(this.view(role), rows, size / rows, this.names.indexOf(name) * size);
  }

  private view(role: string): Matrix {
    return reshape(this.slab.buffer(role), this.rows, this.columns, this.start);
  }
}

export class Parameters {
  readonly all: Parameter[] = [];
  private readonly slabs: Slab[] = [];
  private readonly byName = new Map<string, Parameter>();

  /** Declares a parameter. All of them must be declared before any is used. */
  define(names: string[], rows: number, columns: number, initializer: Initializer): Parameter {
    const decays = 'deviation' in initializer;
    let slab = this.slabs.findLast((candidate) => candidate.decays === decays);
    if (!slab || slab.size + rows * columns > SLAB_ELEMENTS) {
      slab = new Slab(decays);
      this.slabs.push(slab);
    }
    const parameter = new Parameter(names, rows, columns, initializer, slab, slab.size);
    slab.size += parameter.extent;
    this.all.push(parameter);
    for (const name of names) this.byName.set(name, parameter);
    return parameter;
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  get trainable(): Parameter[] {
    return this.all.filter(({ trainable }) => trainable);
  }

  get count(): number {
    return this.all.reduce((sum, { rows, columns }) => sum + rows * columns, 0);
  }

  /** Starting values depend on the seed and the name alone, so arms share whatever they should. */
  startingValues(seed: number, name: string): Float32Array {
    const { initializer } = this.find(name);
    const values = new Float32Array(this.sizeOf(name));
    if ('constant' in initializer) return values.fill(initializer.constant);
    const random = new Random(seed, name);
    for (let i = 0; i < values.length; i++) values[i] = random.normal() * initializer.deviation;
    return values;
  }

  initialize(seed: number, names: readonly string[] = this.names): void {
    for (const name of names) this.write(name, this.startingValues(seed, name));
  }

  sizeOf(name: string): number {
    const { rows, columns, names } = this.find(name);
    return (rows * columns) / names.length;
  }

  write(name: string, values: Float32Array): void {
    const size = this.sizeOf(name);
    if (values.length !== size) {
      throw new Error(`${name} has ${values.length} values where the model needs ${size}.`);
    }
    const parameter = this.find(name);
    device().write(parameter.part(name), values);
    parameter.slab.changed = true;
  }

  read(name: string, role: 'value' | 'gradient' = 'value'): Promise<Float32Array> {
    return download(this.find(name).part(name, role));
  }

  /** Frees the given companion buffers, or everything. */
  free(roles?: readonly string[]): void {
    for (const slab of this.slabs) slab.free(roles);
  }

  private find(name: string): Parameter {
    const parameter = this.byName.get(name);
    if (!parameter) throw new Error(`The model has no parameter named ${name}.`);
    return parameter;
  }
}
