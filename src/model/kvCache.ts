// The keys and values of the sequences being decoded, in buffers of a fixed size that are written in
// place. A sequence is a list of rows, as in PagedAttention (https://arxiv.org/abs/2309.06180), so
// beams share their past, prompts share a common prefix, and a finished sequence's rows are reused.
import {
  allocate,
  allocateLasting,
  release,
  sliceColumns,
  upload,
  type Matrix,
} from '../engine/matrix';
import { attention, cachedAttention } from '../engine/ops/attention';
import { attentionLayout, pairSpans } from '../engine/ops/attention/layout';
import type { AttentionShape } from '../engine/ops/attention/types';
import { gatherInto, scatterInto } from '../engine/ops/copyRows';
import { pack, type Packed, type Tokens } from './packing';
import type { SelfAttention } from './selfAttention';

export const kvBytesPerToken = (layers: number, { kvHeads, headDim }: AttentionShape): number =>
  layers * 2 * kvHeads * headDim * Float32Array.BYTES_PER_ELEMENT;

interface Sequence {
  /** The tokens of its first rows. */
  prompt: Tokens;
  rows: readonly number[];
}

function commonPrefix(a: Tokens, b: Tokens): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export class KvCache {
  /** For each layer, `[capacity, 2 * kvHeads * headDim]`. */
  private readonly layers: (Matrix | undefined)[] = [];
  private sequences: Sequence[] = [];

  constructor(private readonly capacity: number) {}

  /** The i-th sequence becomes what the `parents[i]`-th was. */
  select(parents: readonly number[]): void {
    this.sequences = parents.map((parent) => this.sequences[parent]);
  }

  /** Adds sequences that have no tokens yet. */
  addEmpty(count: number): void {
    for (let i = 0; i < count; i++) this.sequences.push({ prompt: [], rows: [] });
  }

  /** Adds a sequence for each prompt. The batch has only the tokens that no other sequence begins with. */
  prefill(prompts: readonly Tokens[]): { batch: Packed; selfAttention: SelfAttention } {
    const shared = prompts.map((prompt) => this.addPrompt(prompt));
    const added = this.sequences.slice(-prompts.length).map(({ rows }) => rows);
    const batch = pack(prompts.map((prompt, i) => prompt.slice(shared[i])));
    batch.spans.forEach(({ start, length }, i) => {
      for (let at = start; at < start + length; at++) batch.positionIds[at] += shared[i];
    });
    const written = upload(pack(added.map((rows, i) => rows.slice(shared[i]))).ids);
    const keys = pack(added);
    const read = upload(keys.ids);
    const layout = attentionLayout(pairSpans(batch.spans, keys.spans), true);
    const selfAttention: SelfAttention = {
      longest: layout.longestKeys,
      shared: [],
      attend: (pass, layer, qkv, options) => {
        const cache = this.write(layer, qkv, options, written);
        const keysValues = allocate(read.rows, cache.columns);
        gatherInto(cache, read, keysValues);
        return attention(pass, qkv, keysValues, layout, options);
      },
    };
    return { batch, selfAttention };
  }

  /** For one more token of each sequence. */
  step(): { positionIds: Int32Array; selfAttention: SelfAttention } {
    const fresh = this.take(this.sequences.length);
    this.sequences = this.sequences.map(({ prompt, rows }, i) => ({
      prompt,
      rows: [...rows, fresh[i]],
    }));
    const longest = Math.max(...this.sequences.map(({ rows }) => rows.length));
    const lists = new Int32Array(fresh.length * (1 + longest));
    this.sequences.forEach(({ rows }, i) => {
      lists[i * (1 + longest)] = rows.length;
      lists.set(rows, i * (1 + longest) + 1);
    });
    const slots = upload(lists, 1 + longest);
    const written = upload(Int32Array.from(fresh));
    return {
      positionIds: Int32Array.from(this.sequences, ({ rows }) => rows.length - 1),
      selfAttention: {
        longest,
        shared: [],
        attend: (_, layer, qkv, options) =>
          cachedAttention(qkv, this.write(layer, qkv, options, written), slots, options),
      },
    };
  }

  dispose(): void {
    for (const layer of this.layers.splice(0)) if (layer) release(layer);
  }

  /** Returns how many of its first tokens have rows already. Its last is always its own. */
  private addPrompt(prompt: Tokens): number {
    let prefix: readonly number[] = [];
    for (const other of this.sequences) {
      const length = Math.min(commonPrefix(prompt, other.prompt), prompt.length - 1);
      if (length > prefix.length) prefix = other.rows.slice(0, length);
    }
    this.sequences.push({ prompt, rows: [...prefix, ...this.take(prompt.length - prefix.length)] });
    return prefix.length;
  }

  /** The lowest rows that no sequence lists. On the CPU, rows that are never reached take no memory. */
  private take(count: number): number[] {
    const used = new Uint8Array(this.capacity);
    for (const { rows } of this.sequences) for (const row of rows) used[row] = 1;
    const free: number[] = [];
    for (let row = 0; row < this.capacity && free.length < count; row++)
      if (!used[row]) free.push(row);
    if (free.length < count) throw new Error('The key/value cache is full.');
    return free;
  }

  private write(
    layer: number,
    qkv: Matrix,
    { kvHeads, headDim }: AttentionShape,
    rows: Matrix,
  ): Matrix {
    const columns = 2 * kvHeads * headDim;
    const cache = (this.layers[layer] ??= allocateLasting(this.capacity, columns));
    scatterInto(sliceColumns(qkv, qkv.columns - columns, columns), rows, cache);
    return cache;
  }
}
