// The keys and values of the tokens decoded so far. Rows are only ever appended: a sequence is a list
// of rows, so beams share their past, and following a beam to its parent copies nothing on the device.
import {
  allocateLasting,
  release,
  sliceColumns,
  sliceRows,
  upload,
  type Matrix,
  type Span,
} from '../engine/matrix';
import { cachedAttention } from '../engine/ops/attention';
import type { AttentionShape } from '../engine/ops/attention/types';
import { copyInto } from '../engine/ops/rows';
import { withinSequences, type SelfAttention } from './selfAttention';

/** Room is made for this many more steps at a time, which is more than most summaries take. */
const STEPS_AHEAD = 24;

export const kvBytesPerToken = (layers: number, { kvHeads, headDim }: AttentionShape): number =>
  layers * 2 * kvHeads * headDim * Float32Array.BYTES_PER_ELEMENT;

export class KvCache {
  /** For each layer, `[capacity, 2 * kvHeads * headDim]`. */
  private readonly layers: (Matrix | undefined)[] = [];
  private used = 0;
  /** Each live sequence's rows, in order. */
  private sequences: number[][];

  /** `beams` is about how many sequences each of the prompts will branch into. */
  constructor(
    prompts: number,
    private readonly beams: number,
  ) {
    this.sequences = Array.from({ length: prompts }, () => []);
  }

  /** For a packed batch that has every prompt's first tokens. */
  prefill(spans: readonly Span[]): SelfAttention {
    this.sequences = spans.map(({ start, length }) => Array.from({ length }, (_, i) => start + i));
    const rows = this.reserve(spans.reduce((sum, { length }) => sum + length, 0));
    const within = withinSequences(spans, { causal: true });
    return {
      ...within,
      attend: (pass, layer, qkv, options) => {
        this.append(layer, qkv, options, rows);
        return within.attend(pass, layer, qkv, options);
      },
    };
  }

  /** For one more token of each sequence, where the i-th continues `parents[i]`. */
  step(parents: readonly number[]): { positionIds: Int32Array; selfAttention: SelfAttention } {
    const rows = this.reserve(parents.length);
    const sequences = parents.map((parent, i) => [...this.sequences[parent], rows.start + i]);
    this.sequences = sequences;
    const longest = Math.max(...sequences.map(({ length }) => length));
    const lists = new Int32Array(sequences.length * (1 + longest));
    sequences.forEach((own, i) => lists.set([own.length, ...own], i * (1 + longest)));
    const slots = upload(lists, 1 + longest);
    return {
      positionIds: Int32Array.from(sequences, ({ length }) => length - 1),
      selfAttention: {
        longest,
        shared: [],
        attend: (_, layer, qkv, options) =>
          cachedAttention(qkv, this.append(layer, qkv, options, rows), slots, options),
      },
    };
  }

  dispose(): void {
    for (const layer of this.layers.splice(0)) if (layer) release(layer);
  }

  private reserve(length: number): Span {
    this.used += length;
    return { start: this.used - length, length };
  }

  private append(
    layer: number,
    qkv: Matrix,
    { kvHeads, headDim }: AttentionShape,
    rows: Span,
  ): Matrix {
    const columns = 2 * kvHeads * headDim;
    const end = rows.start + rows.length;
    let cache = this.layers[layer];
    if (!cache || cache.rows < end) {
      const perStep = cache ? rows.length : this.sequences.length * this.beams;
      const grown = allocateLasting(end + STEPS_AHEAD * perStep, columns);
      if (cache) {
        copyInto(cache, sliceRows(grown, { start: 0, length: cache.rows }));
        release(cache);
      }
      cache = grown;
      this.layers[layer] = cache;
    }
    copyInto(sliceColumns(qkv, qkv.columns - columns, columns), sliceRows(cache, rows));
    return cache;
  }
}
