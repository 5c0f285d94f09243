// A Llama-style decoder (https://arxiv.org/abs/2302.13971): pre-norm blocks with RMS norm, rotary
// positions, grouped-query attention and SwiGLU. Matrices are `[tokens, width]`.
import { device } from '../../engine/device';
import { scoped, type Matrix } from '../../engine/matrix';
import { activateGated } from '../../engine/ops/activation';
import { splitProjections, type AttentionOptions } from '../../engine/ops/attention';
import { embed } from '../../engine/ops/embedding';
import { linear, type Linear } from '../../engine/ops/linear';
import { addNorm, type Norm } from '../../engine/ops/norm';
import { gatherRows, joinHeads, splitHeads } from '../../engine/ops/reshape';
import { rotaryAngles, rotate } from '../../engine/ops/rotary';
import { Pass } from '../../engine/pass';
import type { Declarations } from '../declarations';
import { kvBytesPerToken, KvCache } from '../kvCache';
import {
  Model,
  type AttentionObserver,
  type DecodeSession,
  type Encoded,
  type Example,
  type Prediction,
} from '../model';
import { groupByTokens, pack, type Inputs, type Packed } from '../packing';
import { withinSequences, type SelfAttention } from '../selfAttention';
import type { LlamaArchitecture } from './config';
import { ropeFrequencies } from './rope';
import { declareWeights, lowerLayersOf, type LlamaWeights } from './weights';

/** A sublayer's result is added to the residual by the norm that follows it, in one kernel. */
type Stream = Record<'update', Matrix> & Partial<Record<'residual', Matrix>>;

/** Prompts that are read together. WASM's heap never gives back what their activations took. */
const PREFILL_TOKENS = { wasm: 768, webgpu: Infinity };

export class Llama extends Model {
  readonly head: Linear;
  readonly kvCacheBytes: number;
  private readonly weights: LlamaWeights;
  private readonly attention: AttentionOptions;

  constructor(
    override readonly architecture: LlamaArchitecture,
    declare: Declarations,
  ) {
    super(architecture, declare.parameters);
    const { heads, kvHeads, headDim, dropout, decoderLayers } = architecture;
    this.weights = declareWeights(architecture, declare);
    this.head = { weight: this.weights.lmHead };
    this.attention = { heads, kvHeads, headDim, scale: 1 / Math.sqrt(headDim), dropout };
    this.kvCacheBytes = kvBytesPerToken(decoderLayers, this.attention);
  }

  private forward(
    pass: Pass,
    tokens: Inputs,
    self: SelfAttention,
    observe?: AttentionObserver,
  ): Matrix {
    const { heads, kvHeads, headDim, activation, ropeTheta, ropeScaling } = this.architecture;
    const { frequencies, scale } = ropeFrequencies(headDim, ropeTheta, ropeScaling);
    const angles = rotaryAngles(tokens.positionIds, frequencies, scale);
    let stream: Stream = { update: embed(pass, tokens.ids, this.weights.embeddings) };
    for (const [index, layer] of this.weights.layers.entries()) {
      stream = pass.layer(stream, [...self.shared, angles], ({ update, residual }) => {
        const x = addNorm(pass, update, layer.inputNorm, { residual });
        let qkv = linear(pass, x.normed, layer.qkv);
        if (layer.qkNorm) qkv = this.normalizeHeads(pass, qkv, layer.qkNorm);
        rotate(pass, qkv, angles, heads + kvHeads);
        if (observe && index >= lowerLayersOf(this.architecture)) {
          const { q, k } = splitProjections(qkv, qkv, this.attention);
          observe(q, k, this.attention);
        }
        const attended = linear(pass, self.attend(pass, index, qkv, this.attention), layer.o);

        const y = addNorm(pass, attended, layer.mlpNorm, { residual: x.sum });
        const gated = activateGated(pass, linear(pass, y.normed, layer.gateUp), activation);
        return { update: linear(pass, gated, layer.down), residual: y.sum };
      });
    }
    return addNorm(pass, stream.update, this.weights.finalNorm, { residual: stream.residual })
      .normed;
  }

  private normalizeHeads(pass: Pass, qkv: Matrix, norms: Record<'q' | 'k', Norm>): Matrix {
    const { heads, kvHeads, headDim } = this.architecture;
    const [q, k, v] = splitHeads(pass, qkv, [heads, kvHeads, kvHeads], headDim);
    return joinHeads(
      pass,
      [addNorm(pass, q, norms.q).normed, addNorm(pass, k, norms.k).normed, v],
      qkv.rows,
    );
  }

  hiddenStates(pass: Pass, batch: Packed): Matrix {
    return this.forward(pass, batch, withinSequences(batch.spans, { causal: true }));
  }

  /** The prompt and the answer are one sequence. */
  encode(pass: Pass, examples: readonly Example[], observe?: AttentionObserver): Encoded {
    const batch = pack(examples.map(({ source, target }) => [...source, ...target.slice(0, -1)]));
    return {
      states: this.forward(pass, batch, withinSequences(batch.spans, { causal: true }), observe),
      sources: batch.spans.map(({ start }, row) => ({
        start,
        length: examples[row].source.length,
      })),
    };
  }

  /** Only the answer is predicted, from the prompt's last token on, so the prompt has no logits and no loss. */
  decode(pass: Pass, examples: readonly Example[], { states, sources }: Encoded): Prediction {
    const rows = sources.flatMap(({ start, length }, row) =>
      examples[row].target.map((_, i) => start + length - 1 + i),
    );
    return { hidden: gatherRows(pass, states, Int32Array.from(rows)) };
  }

  startDecoding(capacity: number): DecodeSession {
    const pass = new Pass();
    const kvCache = new KvCache(capacity);
    return {
      // Each prompt has at least two tokens. Its last is left for the first step.
      prefill: (prompts) => {
        const read = prompts.map((prompt) => prompt.slice(0, -1));
        const most = PREFILL_TOKENS[device().info.backend];
        for (const part of groupByTokens(read, ({ length }) => length, most)) {
          scoped(() => {
            const { batch, selfAttention } = kvCache.prefill(part);
            this.forward(pass, batch, selfAttention);
          });
        }
        return prompts;
      },
      step: (ids) => {
        const { positionIds, selfAttention } = kvCache.step();
        return { logits: this.logits(this.forward(pass, { ids, positionIds }, selfAttention)) };
      },
      select: (parents) => kvCache.select(parents),
      dispose: () => kvCache.dispose(),
    };
  }
}
