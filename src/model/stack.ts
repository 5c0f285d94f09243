// Declares the parameters of a RoBERTa stack, under the names that Transformers gives them.
import type { Embeddings } from '../engine/ops/embedding';
import type { Linear } from '../engine/ops/linear';
import type { LayerNorm } from '../engine/ops/norm';
import type { Parameter, Parameters } from '../engine/parameters';
import type { Architecture } from './architecture';

/** What closes a sublayer: a projection back to the model's width, then the residual norm. */
export interface Output {
  dense: Linear;
  norm: LayerNorm;
}

export interface Layer {
  self: { queryKeyValue: Linear; output: Output };
  feedForward: { expand: Linear; output: Output };
}

export interface CrossAttention {
  query: Linear;
  keyValue: Linear;
  output: Output;
}

export interface Input extends Embeddings {
  norm: LayerNorm;
}

export class Declarations {
  constructor(
    private readonly parameters: Parameters,
    private readonly architecture: Architecture,
    private readonly prefix: string,
  ) {}

  /** Several names are fused into one product. */
  linear(names: string[], inputs: number, outputs: number): Linear {
    const full = (suffix: string) => names.map((name) => `${this.prefix}${name}.${suffix}`);
    const rows = names.length * outputs;
    return {
      weight: this.parameters.define(full('weight'), rows, inputs, this.random),
      bias: this.parameters.define(full('bias'), 1, rows, { constant: 0 }),
    };
  }

  vector(name: string, size: number, constant = 0): Parameter {
    return this.parameters.define([this.prefix + name], 1, size, { constant });
  }

  norm(name: string): LayerNorm {
    const { width, epsilon } = this.architecture;
    return {
      weight: this.vector(`${name}.weight`, width, 1),
      bias: this.vector(`${name}.bias`, width),
      epsilon,
    };
  }

  input(sharedWords?: Parameter): Input {
    const { vocabulary, positions, width } = this.architecture;
    const table = (name: string, rows: number) =>
      this.parameters.define(
        [`${this.prefix}embeddings.${name}_embeddings.weight`],
        rows,
        width,
        this.random,
      );
    return {
      words: sharedWords ?? table('word', vocabulary),
      positions: table('position', positions),
      type: table('token_type', 1),
      norm: this.norm('embeddings.LayerNorm'),
    };
  }

  layer(index: number): Layer {
    const { width, feedForward } = this.architecture;
    const at = `encoder.layer.${index}`;
    const projections = ['query', 'key', 'value'].map((name) => `${at}.attention.self.${name}`);
    return {
      self: {
        queryKeyValue: this.linear(projections, width, width),
        output: this.output(`${at}.attention`, width),
      },
      feedForward: {
        expand: this.linear([`${at}.intermediate.dense`], width, feedForward),
        output: this.output(at, feedForward),
      },
    };
  }

  crossAttention(index: number): CrossAttention {
    const { width } = this.architecture;
    const at = `encoder.layer.${index}.crossattention`;
    return {
      query: this.linear([`${at}.self.query`], width, width),
      keyValue: this.linear([`${at}.self.key`, `${at}.self.value`], width, width),
      output: this.output(at, width),
    };
  }

  private output(at: string, inputs: number): Output {
    return {
      dense: this.linear([`${at}.output.dense`], inputs, this.architecture.width),
      norm: this.norm(`${at}.output.LayerNorm`),
    };
  }

  /** RoBERTa's 0.02 at its width of 768, scaled so that a narrower model starts as lively. */
  private get random(): { deviation: number } {
    return { deviation: 0.02 * Math.sqrt(768 / this.architecture.width) };
  }
}
