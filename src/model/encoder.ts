// RoBERTa's encoder.
import type { Matrix } from '../engine/matrix';
import { attention } from '../engine/ops/attention';
import { attentionLayout, pairSpans } from '../engine/ops/attention/layout';
import { linear } from '../engine/ops/linear';
import { meanPool } from '../engine/ops/pooling';
import { Parameters } from '../engine/parameters';
import type { Pass } from '../engine/pass';
import type { Architecture } from './architecture';
import { pack, type Packed, type Tokens } from './packing';
import { Declarations, type Input, type Layer } from './stack';
import { addToStream, feedForward, openStream } from './sublayers';

export class Encoder {
  readonly input: Input;
  private readonly layers: Layer[];

  constructor(
    readonly architecture: Architecture,
    readonly parameters = new Parameters(),
  ) {
    const declare = new Declarations(parameters, architecture, 'encoder.');
    this.input = declare.input();
    this.layers = Array.from({ length: architecture.encoderLayers }, (_, i) => declare.layer(i));
  }

  /** The last layer's output: `[tokens, width]`. */
  encode(pass: Pass, source: Packed): Matrix {
    const model = this.architecture;
    const layout = attentionLayout(pairSpans(source.spans));
    return this.layers.reduce(
      (stream, layer) =>
        pass.layer([stream.hidden, stream.residual, layout.keyRanges], () => {
          const projected = linear(pass, stream.hidden, layer.self.queryKeyValue);
          const mixed = attention(pass, projected, projected, layout, model);
          return feedForward(
            pass,
            model,
            addToStream(pass, model, stream, mixed, layer.self.output),
            layer,
          );
        }),
      openStream(pass, model, this.input, source),
    ).hidden;
  }

  /** The mean of each sequence's outputs: `[sequences, width]`. */
  pool(pass: Pass, sequences: readonly Tokens[]): Matrix {
    const source = pack(sequences);
    return meanPool(pass, this.encode(pass, source), source.spans);
  }
}
