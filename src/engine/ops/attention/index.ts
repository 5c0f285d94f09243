// Multi-head attention over packed sequences. As in FlashAttention (https://arxiv.org/abs/2205.14135),
// the score matrix is recomputed in the backward pass and never kept.
import { perBackend } from '../../device';
import { allocate, allocateLike, sliceColumns, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import { attendCachedCpu } from './cachedCpu';
import { attendCpu } from './cpu';
import { attendCachedGpu } from './decodeGpu';
import { attendBackwardGpu, attendGpu } from './gpu';
import type { Layout } from './layout';
import type { RelativeBias } from './relativeBias';
import type { Attention, AttentionGradients, AttentionShape } from './types';

const forward = perBackend<[Attention]>({ webgpu: attendGpu, wasm: attendCpu });
const backward = perBackend<[Attention, AttentionGradients]>({
  webgpu: attendBackwardGpu,
  wasm: attendCpu,
});
const forwardCached = perBackend({ webgpu: attendCachedGpu, wasm: attendCachedCpu });

export interface AttentionOptions extends AttentionShape {
  dropout: number;
  /** For self-attention only. */
  relativeBias?: RelativeBias;
}

/** Queries are the first columns of `queries`; keys, then values, are the last of `keysValues`. */
export function splitProjections(
  queries: Matrix,
  keysValues: Matrix,
  { heads, kvHeads, headDim }: AttentionShape,
): Record<'q' | 'k' | 'v', Matrix> {
  const kvWidth = kvHeads * headDim;
  return {
    q: sliceColumns(queries, 0, heads * headDim),
    k: sliceColumns(keysValues, keysValues.columns - 2 * kvWidth, kvWidth),
    v: sliceColumns(keysValues, keysValues.columns - kvWidth, kvWidth),
  };
}

/** Self-attention passes one fused projection as both matrices. Returns `[queries, heads * headDim]`. */
export function attention(
  pass: Pass,
  queries: Matrix,
  keysValues: Matrix,
  layout: Layout,
  { dropout, relativeBias, ...shape }: AttentionOptions,
): Matrix {
  const operands = splitProjections(queries, keysValues, shape);
  const out = allocateLike(operands.q);
  const stats = allocate(queries.rows, 2 * shape.heads);
  const bias = relativeBias?.values;
  const args = { ...operands, out, stats, layout, shape, bias, mask: pass.dropout(dropout) };
  forward(args);

  const { tape } = pass;
  if (tape && (tape.tracks(queries) || tape.tracks(keysValues) || relativeBias?.table.trainable)) {
    const saved = [queries, keysValues, out, stats, layout.keyRanges, ...(bias ? [bias] : [])];
    tape.record(out, saved, (dOut) => {
      const dQueries = allocateLike(queries);
      const dKeysValues = keysValues === queries ? dQueries : allocateLike(keysValues);
      const { q: dq, k: dk, v: dv } = splitProjections(dQueries, dKeysValues, shape);
      const dBias = relativeBias?.gradientTerms(queries.rows);
      backward(args, { dOut, dq, dk, dv, dBias });
      if (dBias) relativeBias?.addGradient(dBias);
      tape.add(queries, dQueries);
      if (keysValues !== queries) tape.add(keysValues, dKeysValues);
    });
  }
  return out;
}

/**
 * One decoding step. Each query sees the rows of `cache` that `slots` lists for it, so beams share
 * what they have in common, as in PagedAttention (https://arxiv.org/abs/2309.06180).
 */
export function cachedAttention(
  queries: Matrix,
  cache: Matrix,
  slots: Matrix,
  options: AttentionOptions,
): Matrix {
  const operands = splitProjections(queries, cache, options);
  const out = allocateLike(operands.q);
  forwardCached({ ...operands, out, slots, shape: options, bias: options.relativeBias?.values });
  return out;
}
