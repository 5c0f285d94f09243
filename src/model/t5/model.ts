// T5 (https://arxiv.org/abs/1910.10683): pre-norm blocks with RMS norm and no biases, and attention
// that is unscaled and knows positions only by a learned relative bias. Matrices are `[tokens, width]`.
import type { Matrix } from '../../engine/matrix';
import { activateGated } from '../../engine/ops/activation';
import { attention, splitProjections, type AttentionOptions } from '../../engine/ops/attention';
import { RelativeBias } from '../../engine/ops/attention/relativeBias';
import { dropout } from '../../engine/ops/dropout';
import { embed } from '../../engine/ops/embedding';
import { linear, type Linear } from '../../engine/ops/linear';
import { addNorm, type Norm } from '../../engine/ops/norm';
import { scaled } from '../../engine/ops/reshape';
import type { Pass } from '../../engine/pass';
import type { Declarations } from '../declarations';
import { EncoderDecoder, type CrossAttention } from '../encoderDecoder';
import { kvBytesPerToken } from '../kvCache';
import type { Prediction } from '../model';
import type { Inputs, Packed } from '../packing';
import { withinSequences, type SelfAttention } from '../selfAttention';
import type { T5Architecture } from './config';
import { declareWeights, type T5Weights } from './weights';

/** A sublayer's result is added to the residual by the norm that follows it, in one kernel. */
type Stream = Record<'update', Matrix> & Partial<Record<'residual', Matrix>>;

/** Near offsets have a bucket each, and far ones share buckets that grow logarithmically. */
export function relativeBucket(
  offset: number,
  causal: boolean,
  { buckets, maxDistance }: Pick<T5Architecture, 'buckets' | 'maxDistance'>,
): number {
  const perSide = causal ? buckets : Math.floor(buckets / 2);
  const first = !causal && offset > 0 ? perSide : 0;
  const distance = causal ? Math.max(0, -offset) : Math.abs(offset);
  const exact = Math.floor(perSide / 2);
  if (distance < exact) return first + distance;
  // The margin keeps a distance that lies exactly on a boundary, such as 32, from rounding down.
  const far =
    (Math.log(distance / exact) / Math.log(maxDistance / exact)) * (perSide - exact) + 1e-9;
  return first + Math.min(perSide - 1, exact + Math.floor(far));
}

export class T5 extends EncoderDecoder {
  readonly head: Linear;
  readonly kvCacheBytes: number;
  protected readonly startToken: number;
  private readonly weights: T5Weights;
  private readonly attention: AttentionOptions;

  constructor(
    override readonly architecture: T5Architecture,
    declare: Declarations,
  ) {
    super(architecture, declare.parameters);
    const { heads, headDim, decoderLayers } = architecture;
    this.weights = declareWeights(architecture, declare);
    this.head = { weight: this.weights.lmHead };
    this.startToken = architecture.startToken;
    this.attention = { heads, kvHeads: heads, headDim, scale: 1, dropout: architecture.dropout };
    this.kvCacheBytes = kvBytesPerToken(decoderLayers, this.attention);
  }

  hiddenStates(pass: Pass, batch: Packed): Matrix {
    const { positionBias, blocks, finalNorm } = this.weights.encoder;
    const self = withinSequences(batch.spans, { causal: false });
    const relativeBias = new RelativeBias(positionBias, self.longest - 1, (offset) =>
      relativeBucket(offset, false, this.architecture),
    );
    const options = { ...this.attention, relativeBias };
    let stream: Stream = { update: embed(pass, batch.ids, this.weights.shared) };
    for (const [index, block] of blocks.entries()) {
      stream = pass.layer(stream, [...self.shared, relativeBias.values], (x) => {
        x = this.sublayer(pass, x, block.self.norm, (normed) =>
          linear(
            pass,
            self.attend(pass, index, linear(pass, normed, block.self.qkv), options),
            block.self.o,
          ),
        );
        return this.sublayer(pass, x, block.mlp.norm, (normed) =>
          this.mlp(pass, normed, block.mlp),
        );
      });
    }
    return this.close(pass, stream, finalNorm);
  }

  protected projectMemory(pass: Pass, layer: number, memory: Matrix): Matrix {
    return linear(pass, memory, this.weights.decoder.blocks[layer].cross.kv);
  }

  protected runDecoder(
    pass: Pass,
    tokens: Inputs,
    self: SelfAttention,
    cross: CrossAttention,
  ): Prediction {
    const { positionBias, blocks, finalNorm } = this.weights.decoder;
    const relativeBias = new RelativeBias(positionBias, self.longest - 1, (offset) =>
      relativeBucket(offset, true, this.architecture),
    );
    const options = { ...this.attention, relativeBias };
    const shared = [...self.shared, relativeBias.values, cross.memory, cross.layout.keyRanges];
    let stream: Stream = { update: embed(pass, tokens.ids, this.weights.shared) };
    for (const [index, block] of blocks.entries()) {
      stream = pass.layer(stream, shared, (x) => {
        x = this.sublayer(pass, x, block.self.norm, (normed) =>
          linear(
            pass,
            self.attend(pass, index, linear(pass, normed, block.self.qkv), options),
            block.self.o,
          ),
        );
        x = this.sublayer(pass, x, block.cross.norm, (normed) => {
          const queries = linear(pass, normed, block.cross.q);
          const keysValues = cross.keysValues(index);
          if (block === blocks.at(-1))
            cross.observe?.(
              queries,
              splitProjections(queries, keysValues, this.attention).k,
              this.attention,
            );
          return linear(
            pass,
            attention(pass, queries, keysValues, cross.layout, this.attention),
            block.cross.o,
          );
        });
        return this.sublayer(pass, x, block.mlp.norm, (normed) =>
          this.mlp(pass, normed, block.mlp),
        );
      });
    }
    const hidden = this.close(pass, stream, finalNorm);
    const { scalesOutput, width } = this.architecture;
    return { hidden: scalesOutput ? scaled(pass, hidden, width ** -0.5) : hidden };
  }

  /** x + dropout(run(norm(x))), with the sum left for the next norm. */
  private sublayer(
    pass: Pass,
    { update, residual }: Stream,
    norm: Norm,
    run: (normed: Matrix) => Matrix,
  ): Required<Stream> {
    const { sum, normed } = addNorm(pass, update, norm, {
      residual,
      dropout: this.architecture.dropout,
    });
    return { update: run(normed), residual: sum };
  }

  private mlp(pass: Pass, x: Matrix, { wi, wo }: Record<'wi' | 'wo', Linear>): Matrix {
    const { activation, gated, dropout: rate } = this.architecture;
    const inner = gated
      ? activateGated(pass, linear(pass, x, wi), activation)
      : linear(pass, x, wi, activation);
    return linear(pass, dropout(pass, inner, rate), wo);
  }

  private close(pass: Pass, stream: Stream, finalNorm: Norm): Matrix {
    return this.sublayer(pass, stream, finalNorm, (normed) =>
      dropout(pass, normed, this.architecture.dropout),
    ).update;
  }
}
