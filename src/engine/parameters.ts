// A model's weights, addressed by name. Those that can train lie end to end in a few flat buffers.
import { FrozenWeights } from './frozenWeights';
import { download } from './matrix';
import {
  FrozenParameter,
  sizeOfShape,
  SlabParameter,
  type Parameter,
  type ParameterSpec,
} from './parameter';
import { BLOCK_SIZE, type Quantization } from './quantization';
import { Random } from './random';
import { Slab, SLAB_ELEMENTS } from './slab';

export class Parameters {
  readonly all: Parameter[] = [];
  private readonly slabs: Slab[] = [];
  private readonly byName = new Map<string, Parameter>();
  private readonly frozen: FrozenWeights;

  /** Frozen weights that are `shared` with other models are left for their owner to free. */
  constructor(private readonly shared?: FrozenWeights) {
    this.frozen = shared ?? new FrozenWeights();
  }

  /** Declares a parameter that can train. All must be declared before any is used. */
  define(spec: ParameterSpec): Parameter {
    const shapes = Object.values(spec.shapes);
    const size = shapes.reduce((sum, shape) => sum + sizeOfShape(shape), 0);
    // As in Transformers' Trainer, matrices take weight decay and vectors do not.
    const decays = shapes[0].length > 1;
    let slab = this.slabs.findLast((candidate) => candidate.decays === decays);
    if (!slab || slab.size + size > SLAB_ELEMENTS) {
      slab = new Slab(decays);
      this.slabs.push(slab);
    }
    const parameter = new SlabParameter(spec, slab, slab.size);
    slab.size += parameter.extent;
    return this.register(parameter);
  }

  /** Declares one that never trains. It stays in f32 unless its rows are whole blocks. */
  defineFrozen(spec: ParameterSpec, quantization?: Quantization): Parameter {
    const columns = Object.values(spec.shapes)[0].at(1);
    const fits = columns !== undefined && columns % BLOCK_SIZE === 0;
    return this.register(new FrozenParameter(spec, this.frozen, fits ? quantization : undefined));
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  /** Those that some stage may train, which are what a checkpoint holds. */
  get unfrozen(): SlabParameter[] {
    return this.all.filter((parameter) => parameter instanceof SlabParameter);
  }

  /** Those that the present stage trains. */
  get trainable(): SlabParameter[] {
    return this.unfrozen.filter(({ trainable }) => trainable);
  }

  get count(): number {
    return countWeights(this.all);
  }

  /** Stops training the layers that a schedule may freeze, but for the top `count` of them. */
  unfreezeTopLayers(count: number | 'all'): void {
    for (const parameter of this.unfrozen) {
      const { depth } = parameter.spec;
      parameter.trainable = count === 'all' || depth === undefined || depth < count;
    }
  }

  /** Starting values depend on the seed and the name alone, so arms share whatever they should. */
  startingValues(seed: number, name: string): Float32Array {
    const { initializer } = this.find(name).spec;
    const values = new Float32Array(sizeOfShape(this.shapeOf(name)));
    if ('constant' in initializer) return values.fill(initializer.constant);
    const random = new Random(seed, name);
    for (let i = 0; i < values.length; i++) values[i] = random.normal() * initializer.deviation;
    return values;
  }

  initialize(seed: number, names: readonly string[] = this.names): void {
    for (const name of names) this.write(name, this.startingValues(seed, name));
  }

  shapeOf(name: string): number[] {
    return this.find(name).spec.shapes[name];
  }

  /** True for a frozen weight that is on the device already. */
  isLoaded(name: string): boolean {
    return this.find(name) instanceof FrozenParameter && this.frozen.loaded.has(name);
  }

  /** Writes whole rows of a tensor, from the element `start` on. */
  write(name: string, values: Float32Array, start = 0): void {
    const size = sizeOfShape(this.shapeOf(name));
    if (start + values.length > size)
      throw new Error(`${name} has more than the ${size} values that the model needs.`);
    this.find(name).write(name, values, start);
  }

  read(name: string, role: 'value' | 'gradient' = 'value'): Promise<Float32Array> {
    const parameter = this.find(name);
    if (!(parameter instanceof SlabParameter))
      throw new Error(`${name} is frozen: read it from the model's files.`);
    return download(parameter.part(name, role));
  }

  /** Frees the given companion buffers, or everything. */
  free(roles?: readonly string[]): void {
    for (const slab of this.slabs) slab.free(roles);
    if (!roles && !this.shared) this.frozen.free();
  }

  private register(parameter: Parameter): Parameter {
    this.all.push(parameter);
    for (const name of parameter.names) this.byName.set(name, parameter);
    return parameter;
  }

  private find(name: string): Parameter {
    const parameter = this.byName.get(name);
    if (!parameter) throw new Error(`The model has no parameter named ${name}.`);
    return parameter;
  }
}

export const countWeights = (parameters: readonly Parameter[]): number =>
  parameters.reduce((sum, { rows, columns }) => sum + rows * columns, 0);
