// RoBERTa as a decoder, with cross-attention and a language-model head, as Transformers'
// EncoderDecoderModel builds it. Training and cached decoding differ only in their `Context`.
import type { Matrix } from '../engine/matrix';
import { attention } from '../engine/ops/attention';
import type { Layout } from '../engine/ops/attention/layout';
import { linear, type Linear } from '../engine/ops/linear';
import { addNorm, type LayerNorm } from '../engine/ops/norm';
import { pointerScores } from '../engine/ops/pointer';
import type { Copy } from '../engine/ops/pointer/types';
import type { Parameter, Parameters } from '../engine/parameters';
import type { Pass } from '../engine/pass';
import type { Architecture } from './architecture';
import type { Packed } from './packing';
import { Declarations, type CrossAttention, type Input, type Layer } from './stack';
import { addToStream, feedForward, openStream } from './sublayers';

/** What the decoder's tokens attend to. */
export interface Context {
  /** The encoder's output, and the ids of its tokens. */
  memory: Matrix;
  sourceIds: Matrix;
  selfLayout: Layout;
  crossLayout: Layout;
  /** A layer's self-attention keys and values, given its projection of the present tokens. */
  selfKeys(layer: number, projected: Matrix): Matrix;
  crossKeys(layer: number): Matrix;
  /** Is shown each layer's cross-attention queries, and its keys and values. */
  observe?: (layer: number, queries: Matrix, keysValues: Matrix) => void;
}

export class Decoder {
  /** From the head's output to the vocabulary. Its weight is the word embeddings. */
  readonly projection: Linear;
  private readonly input: Input;
  private readonly layers: (Layer & { cross: CrossAttention })[];
  private readonly head: { dense: Linear; norm: LayerNorm };
  private readonly copier: { query: Linear; gate: Linear } | undefined;

  constructor(
    private readonly architecture: Architecture,
    parameters: Parameters,
    sharedWords: Parameter | undefined,
  ) {
    const { width, vocabulary, decoderLayers, copyHead } = architecture;
    const body = new Declarations(parameters, architecture, 'decoder.roberta.');
    this.input = body.input(sharedWords);
    this.layers = Array.from({ length: decoderLayers }, (_, i) => ({
      ...body.layer(i),
      cross: body.crossAttention(i),
    }));

    const top = new Declarations(parameters, architecture, 'decoder.');
    this.head = {
      dense: top.linear(['lm_head.dense'], width, width),
      norm: top.norm('lm_head.layer_norm'),
    };
    this.projection = { weight: this.input.words, bias: top.vector('lm_head.bias', vocabulary) };
    this.copier = copyHead
      ? {
          query: top.linear(['copy_head.query'], width, width),
          gate: top.linear(['copy_head.gate'], width, 1),
        }
      : undefined;
  }

  /** A layer's keys and values for the source: `[source tokens, 2 * width]`. */
  projectMemory(pass: Pass, layer: number, memory: Matrix): Matrix {
    return linear(pass, memory, this.layers[layer].cross.keyValue);
  }

  /** Returns `[tokens, width]`, ready for `projection`, and the copy head's terms if there is one. */
  decode(
    pass: Pass,
    tokens: Omit<Packed, 'spans'>,
    context: Context,
  ): { hidden: Matrix; copy?: Copy } {
    const model = this.architecture;
    const { memory, sourceIds, selfLayout, crossLayout } = context;
    const shared = [memory, selfLayout.keyRanges, crossLayout.keyRanges];
    const last = this.layers.reduce(
      (start, layer, index) =>
        pass.layer([start.hidden, start.residual, ...shared], () => {
          const projected = linear(pass, start.hidden, layer.self.queryKeyValue);
          const earlier = attention(
            pass,
            projected,
            context.selfKeys(index, projected),
            selfLayout,
            model,
          );
          const stream = addToStream(pass, model, start, earlier, layer.self.output);

          const queries = linear(pass, stream.hidden, layer.cross.query);
          const keysValues = context.crossKeys(index);
          context.observe?.(index, queries, keysValues);
          const read = attention(pass, queries, keysValues, crossLayout, model);
          return feedForward(
            pass,
            model,
            addToStream(pass, model, stream, read, layer.cross.output),
            layer,
          );
        }),
      openStream(pass, model, this.input, tokens),
    ).hidden;

    const hidden = addNorm(
      pass,
      linear(pass, last, this.head.dense, 'gelu'),
      this.head.norm,
    ).normed;
    if (!this.copier) return { hidden };
    const scores = pointerScores(pass, linear(pass, last, this.copier.query), memory, crossLayout);
    const gate = linear(pass, last, this.copier.gate);
    return { hidden, copy: { scores, gate, sourceIds, ranges: crossLayout.keyRanges } };
  }
}
