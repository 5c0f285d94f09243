// Declares a model's parameters under Transformers' names. It is the one place that decides which are
// frozen and which projections get adapters, so no family has to know of either.
import type { Linear } from '../engine/ops/linear';
import type { Lora } from '../engine/ops/linear/lora';
import type { Norm } from '../engine/ops/norm';
import type { Parameter, ParameterSpec } from '../engine/parameter';
import type { Parameters } from '../engine/parameters';
import type { Quantization } from '../engine/quantization';

export const BITS = [32, 16, 8, 4] as const;
export type Bits = (typeof BITS)[number];
const QUANTIZATIONS: Partial<Record<Bits, Quantization>> = { 16: 'bf16', 8: 'q8', 4: 'q4' };

/** A LoRA adapter, in PEFT's terms. */
export interface Adapter {
  rank: number;
  alpha: number;
  dropout: number;
  /** The full names of the projections that it adapts. */
  targetModules: string[];
  /** Modules that train in full, by the ends of their names. */
  modulesToSave: string[];
}

export interface Tuning {
  /** If given, the base is frozen, and its matrices are held in this many bits. */
  baseBits?: Bits;
  adapter?: Adapter;
}

export const isInModule = (name: string, module: string): boolean =>
  `.${name}`.includes(`.${module}.`);

interface Scope extends Tuning {
  parameters: Parameters;
  /** Takes the parameters that only writing needs. */
  forWriting: Parameters;
  prefix: string;
  depth?: number;
  /** Of new matrices' values. */
  deviation: number;
}

export class Declarations {
  private constructor(private readonly scope: Scope) {}

  static of(
    { baseBits, adapter }: Tuning,
    parameters: Parameters,
    forWriting = parameters,
  ): Declarations {
    return new Declarations({
      baseBits,
      adapter,
      parameters,
      forWriting,
      prefix: '',
      deviation: 0.02,
    });
  }

  get parameters(): Parameters {
    return this.scope.parameters;
  }

  /** For names under `module`. `depth` is as in `ParameterSpec`, and is inherited. */
  within(module: string, depth = this.scope.depth): Declarations {
    return new Declarations({ ...this.scope, prefix: `${this.scope.prefix}${module}.`, depth });
  }

  atDepth(depth: number): Declarations {
    return new Declarations({ ...this.scope, depth });
  }

  /** For the parameters that embedding does not need. */
  forWriting(): Declarations {
    return new Declarations({ ...this.scope, parameters: this.scope.forWriting });
  }

  withDeviation(deviation: number): Declarations {
    return new Declarations({ ...this.scope, deviation });
  }

  /** Several projections of one input, each with its number of outputs, are fused into one product. */
  linear(outputs: Record<string, number>, inputs: number, { bias = false } = {}): Linear {
    const modules = Object.entries(outputs);
    const shapes = (suffix: string, ...rest: number[]) =>
      Object.fromEntries(modules.map(([module, rows]) => [`${module}.${suffix}`, [rows, ...rest]]));
    const layer = {
      weight: this.define(shapes('weight', inputs), { deviation: this.scope.deviation }),
      bias: bias ? this.define(shapes('bias'), { constant: 0 }) : undefined,
      adapters: [] as Lora[],
    };
    const { adapter, prefix } = this.scope;
    let start = 0;
    for (const [module, rows] of modules) {
      if (adapter?.targetModules.includes(prefix + module))
        layer.adapters.push({ ...this.lora(module, adapter, inputs, rows), start });
      start += rows;
    }
    return layer;
  }

  /** An embedding table. Beside an adapter it is always frozen, as a head may be tied to it. */
  table(module: string, rows: number, columns: number, { quantize = true } = {}): Parameter {
    const spec = this.specOf(
      { [`${module}.weight`]: [rows, columns] },
      { deviation: this.scope.deviation },
    );
    const { parameters, baseBits } = this.scope;
    if (baseBits === undefined) return parameters.define(spec);
    return parameters.defineFrozen(spec, quantize ? QUANTIZATIONS[baseBits] : undefined);
  }

  vector(name: string, size: number, constant = 0): Parameter {
    return this.define({ [name]: [size] }, { constant });
  }

  rmsNorm(module: string, size: number, epsilon: number): Norm {
    return { weight: this.vector(`${module}.weight`, size, 1), epsilon };
  }

  layerNorm(module: string, size: number, epsilon: number): Norm {
    return { ...this.rmsNorm(module, size, epsilon), bias: this.vector(`${module}.bias`, size) };
  }

  private lora(
    module: string,
    { rank, alpha, dropout }: Adapter,
    inputs: number,
    outputs: number,
  ): Omit<Lora, 'start'> {
    const { parameters } = this.scope;
    // A has the variance of PEFT's uniform start. B is zero, so a new adapter changes nothing.
    const deviation = 1 / Math.sqrt(3 * inputs);
    return {
      a: parameters.define(
        this.specOf({ [`${module}.lora_A.weight`]: [rank, inputs] }, { deviation }),
      ),
      b: parameters.define(
        this.specOf({ [`${module}.lora_B.weight`]: [outputs, rank] }, { constant: 0 }),
      ),
      scale: alpha / rank,
      dropout,
    };
  }

  private define(
    shapes: ParameterSpec['shapes'],
    initializer: ParameterSpec['initializer'],
  ): Parameter {
    const { parameters, baseBits, adapter } = this.scope;
    const spec = this.specOf(shapes, initializer);
    const saved = Object.keys(spec.shapes).every((name) =>
      adapter?.modulesToSave.some((module) => isInModule(name, module)),
    );
    return baseBits === undefined || saved
      ? parameters.define(spec)
      : parameters.defineFrozen(spec, QUANTIZATIONS[baseBits]);
  }

  private specOf(
    shapes: ParameterSpec['shapes'],
    initializer: ParameterSpec['initializer'],
  ): ParameterSpec {
    const { prefix, depth } = this.scope;
    const named = Object.entries(shapes).map(([name, shape]) => [prefix + name, shape] as const);
    return { shapes: Object.fromEntries(named), initializer, depth };
  }
}
