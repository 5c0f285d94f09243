// RoBERTa (https://arxiv.org/abs/1907.11692) as an encoder and as a decoder with cross-attention, as
// Transformers' EncoderDecoderModel joins them. Matrices are `[tokens, width]`.
import type { Matrix } from '../../engine/matrix';
import { attention, splitProjections, type AttentionOptions } from '../../engine/ops/attention';
import { dropout } from '../../engine/ops/dropout';
import { embed } from '../../engine/ops/embedding';
import { linear, type Linear } from '../../engine/ops/linear';
import { addNorm } from '../../engine/ops/norm';
import { pointerScores } from '../../engine/ops/pointer';
import type { Pass } from '../../engine/pass';
import type { Declarations } from '../declarations';
import { EncoderDecoder, type CrossAttention } from '../encoderDecoder';
import { kvBytesPerToken } from '../kvCache';
import type { Prediction } from '../model';
import type { Inputs, Packed } from '../packing';
import { withinSequences, type SelfAttention } from '../selfAttention';
import { FIRST_POSITION, START, type RobertaArchitecture } from './config';
import { declareWeights, type Embeddings, type Output, type RobertaWeights } from './weights';

/** What the next sublayer reads, and what its result is added to. They differ only in pre-norm. */
type Stream = Record<'hidden' | 'residual', Matrix>;

export class Roberta extends EncoderDecoder {
  readonly head: Linear;
  readonly kvCacheBytes: number;
  override readonly longestOutput: number;
  protected readonly startToken = START;
  private readonly weights: RobertaWeights;
  private readonly attention: AttentionOptions;

  constructor(
    override readonly architecture: RobertaArchitecture,
    declare: Declarations,
  ) {
    super(architecture, declare.parameters);
    const { width, heads, positions, decoderLayers } = architecture;
    const headDim = width / heads;
    this.weights = declareWeights(architecture, declare);
    this.head = { weight: this.weights.decoder.embeddings.words, bias: this.weights.lmHead.bias };
    this.attention = {
      heads,
      kvHeads: heads,
      headDim,
      scale: 1 / Math.sqrt(headDim),
      dropout: architecture.dropout,
    };
    this.kvCacheBytes = kvBytesPerToken(decoderLayers, this.attention);
    this.longestOutput = positions - FIRST_POSITION;
  }

  hiddenStates(pass: Pass, batch: Packed): Matrix {
    const { embeddings, layers } = this.weights.encoder;
    const self = withinSequences(batch.spans, { causal: false });
    let stream = this.embed(pass, batch, embeddings);
    for (const [index, layer] of layers.entries()) {
      stream = pass.layer(stream, self.shared, (x) => {
        const attended = self.attend(
          pass,
          index,
          linear(pass, x.hidden, layer.qkv),
          this.attention,
        );
        x = this.addAndNorm(pass, x, attended, layer.attentionOutput);
        return this.addAndNorm(
          pass,
          x,
          linear(pass, x.hidden, layer.intermediate, 'gelu'),
          layer.output,
        );
      });
    }
    return stream.hidden;
  }

  protected projectMemory(pass: Pass, layer: number, memory: Matrix): Matrix {
    return linear(pass, memory, this.weights.decoder.layers[layer].cross.keyValue);
  }

  protected runDecoder(
    pass: Pass,
    tokens: Inputs,
    self: SelfAttention,
    cross: CrossAttention,
  ): Prediction {
    const { decoder, lmHead, copyHead } = this.weights;
    const shared = [cross.memory, ...self.shared, cross.layout.keyRanges];
    let stream = this.embed(pass, tokens, decoder.embeddings);
    for (const [index, layer] of decoder.layers.entries()) {
      stream = pass.layer(stream, shared, (x) => {
        const attended = self.attend(
          pass,
          index,
          linear(pass, x.hidden, layer.qkv),
          this.attention,
        );
        x = this.addAndNorm(pass, x, attended, layer.attentionOutput);

        const queries = linear(pass, x.hidden, layer.cross.query);
        const keysValues = cross.keysValues(index);
        if (layer === decoder.layers.at(-1))
          cross.observe?.(
            queries,
            splitProjections(queries, keysValues, this.attention).k,
            this.attention,
          );
        x = this.addAndNorm(
          pass,
          x,
          attention(pass, queries, keysValues, cross.layout, this.attention),
          layer.cross.output,
        );

        return this.addAndNorm(
          pass,
          x,
          linear(pass, x.hidden, layer.intermediate, 'gelu'),
          layer.output,
        );
      });
    }

    const last = stream.hidden;
    const hidden = addNorm(pass, linear(pass, last, lmHead.dense, 'gelu'), lmHead.norm).normed;
    if (!copyHead) return { hidden };
    // A pointer-generator: https://arxiv.org/abs/1704.04368
    const scores = pointerScores(
      pass,
      linear(pass, last, copyHead.query),
      cross.memory,
      cross.layout,
    );
    const gate = linear(pass, last, copyHead.gate);
    return {
      hidden,
      copy: { scores, gate, sourceIds: cross.sourceIds, ranges: cross.layout.keyRanges },
    };
  }

  private embed(pass: Pass, tokens: Inputs, tables: Embeddings): Stream {
    const { preNorm, dropout: rate } = this.architecture;
    const positionIds = tokens.positionIds.map((position) => FIRST_POSITION + position);
    return pass.layer({}, [], () => {
      const embedded = embed(pass, tokens.ids, tables.words, { ...tables, positionIds });
      if (preNorm) {
        const { sum, normed } = addNorm(pass, embedded, tables.norm, { dropout: rate });
        return { hidden: normed, residual: sum };
      }
      const hidden = dropout(pass, addNorm(pass, embedded, tables.norm).normed, rate);
      return { hidden, residual: hidden };
    });
  }

  private addAndNorm(
    pass: Pass,
    { residual }: Stream,
    result: Matrix,
    { dense, norm }: Output,
  ): Stream {
    const { preNorm, dropout: rate } = this.architecture;
    const { sum, normed } = addNorm(pass, linear(pass, result, dense), norm, {
      residual,
      dropout: rate,
    });
    return { hidden: normed, residual: preNorm ? sum : normed };
  }
}
