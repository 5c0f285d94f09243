// What RoBERTa and T5 share: a decoder that attends to an encoder's output, in training and in decoding.
import { scoped, upload, type Matrix } from '../engine/matrix';
import { attentionLayout, pairSpans, type Layout } from '../engine/ops/attention/layout';
import { Pass } from '../engine/pass';
import { KvCache } from './kvCache';
import {
  Model,
  type AttentionObserver,
  type DecodeSession,
  type Encoded,
  type Example,
  type Prediction,
} from './model';
import { pack, type Inputs } from './packing';
import { withinSequences, type SelfAttention } from './selfAttention';
import { SourceCache } from './sourceCache';

/** The source, as the decoder sees it. */
export interface CrossAttention {
  /** The encoder's output, and the ids of its tokens. */
  memory: Matrix;
  sourceIds: Matrix;
  layout: Layout;
  keysValues(layer: number): Matrix;
  observe?: AttentionObserver;
}

export abstract class EncoderDecoder extends Model {
  /** What the decoder reads first. */
  protected abstract readonly startToken: number;

  /** A decoder layer's keys and values for the source: `[source tokens, 2 * heads * headDim]`. */
  protected abstract projectMemory(pass: Pass, layer: number, memory: Matrix): Matrix;
  protected abstract runDecoder(
    pass: Pass,
    tokens: Inputs,
    self: SelfAttention,
    cross: CrossAttention,
  ): Prediction;

  encode(pass: Pass, examples: readonly Example[]): Encoded {
    const batch = pack(examples.map(({ source }) => source));
    return { states: this.hiddenStates(pass, batch), sources: batch.spans };
  }

  decode(
    pass: Pass,
    examples: readonly Example[],
    { states, sources }: Encoded,
    observe?: AttentionObserver,
  ): Prediction {
    const shifted = pack(examples.map(({ target }) => [this.startToken, ...target.slice(0, -1)]));
    return this.runDecoder(pass, shifted, withinSequences(shifted.spans, { causal: true }), {
      memory: states,
      sourceIds: upload(pack(examples.map(({ source }) => source)).ids),
      layout: attentionLayout(pairSpans(shifted.spans, sources)),
      keysValues: (layer) => this.projectMemory(pass, layer, states),
      observe,
    });
  }

  startDecoding(capacity: number): DecodeSession {
    const pass = new Pass();
    const kvCache = new KvCache(capacity);
    const sources = new SourceCache();
    return {
      prefill: (prompts) => {
        scoped(() => {
          const memory = this.hiddenStates(pass, pack(prompts));
          const { decoderLayers: length } = this.architecture;
          const projected = Array.from({ length }, (_, layer) =>
            this.projectMemory(pass, layer, memory),
          );
          sources.add(prompts, [memory, ...projected]);
        });
        kvCache.addEmpty(prompts.length);
        return prompts.map(() => [this.startToken]);
      },
      step: (ids) => {
        const { positionIds, selfAttention } = kvCache.step();
        const [memory, ...projected] = sources.matrices;
        const { hidden, copy } = this.runDecoder(pass, { ids, positionIds }, selfAttention, {
          ...sources.step(),
          memory,
          keysValues: (layer) => projected[layer],
        });
        return { logits: this.logits(hidden), copy };
      },
      select(parents) {
        kvCache.select(parents);
        sources.select(parents);
      },
      dispose() {
        kvCache.dispose();
        sources.dispose();
      },
    };
  }
}
