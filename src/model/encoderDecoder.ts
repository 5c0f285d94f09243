// What RoBERTa and T5 share: a decoder that attends to an encoder's output, in training and in decoding.
import { disown, scoped, upload, type Matrix } from '../engine/matrix';
import {
  attentionLayout,
  pairSpans,
  type Layout,
  type Segment,
} from '../engine/ops/attention/layout';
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
import { pack, type Packed, type Tokens } from './packing';
import { withinSequences, type SelfAttention } from './selfAttention';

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
    tokens: Omit<Packed, 'spans'>,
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

  /** A source's keys and values are made once, and shared by its beams. */
  prefill(prompts: readonly Tokens[], beams: number): DecodeSession {
    const pass = new Pass();
    const batch = pack(prompts);
    const kvCache = new KvCache(prompts.length, beams);
    const { memory, sourceIds, projected } = scoped(() => {
      const states = this.hiddenStates(pass, batch);
      const { decoderLayers: length } = this.architecture;
      return {
        memory: states,
        sourceIds: upload(batch.ids),
        projected: Array.from({ length }, (_, layer) => this.projectMemory(pass, layer, states)),
      };
    });
    let sourceOfRow = batch.spans;
    return {
      starts: prompts.map(() => [this.startToken]),
      step: (ids, parents) => {
        sourceOfRow = parents.map((parent) => sourceOfRow[parent]);
        const segments: Segment[] = [];
        sourceOfRow.forEach((keys, row) => {
          const last = segments.at(-1);
          if (last?.keys === keys)
            last.queries = { ...last.queries, length: last.queries.length + 1 };
          else segments.push({ queries: { start: row, length: 1 }, keys });
        });
        const { positionIds, selfAttention } = kvCache.step(parents);
        const { hidden, copy } = this.runDecoder(pass, { ids, positionIds }, selfAttention, {
          memory,
          sourceIds,
          layout: attentionLayout(segments),
          keysValues: (layer) => projected[layer],
        });
        return { logits: this.logits(hidden), copy };
      },
      dispose() {
        [memory, sourceIds, ...projected].forEach(disown);
        kvCache.dispose();
      },
    };
  }
}
