// Multi-head attention over packed sequences. The score matrix is recomputed, never kept.
import { perBackend } from '../../device';
import { allocate, allocateLike, sliceColumns, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import { attendCpu } from './cpu';
import { attendBackwardGpu, attendGpu } from './gpu';
import type { Layout } from './layout';
import type { Attention, AttentionGradients } from './types';

const forward = perBackend<[Attention]>({ webgpu: attendGpu, wasm: attendCpu });
const backward = perBackend<[Attention, AttentionGradients]>({
  webgpu: attendBackwardGpu,
  wasm: attendCpu,
});

function split(queries: Matrix, keysValues: Matrix, width: number): [Matrix, Matrix, Matrix] {
  return [
    sliceColumns(queries, 0, width),
    sliceColumns(keysValues, keysValues.columns - 2 * width, width),
    sliceColumns(keysValues, keysValues.columns - width, width),
  ];
}

/**
 * Queries are the first `width` columns of `queries`; keys and values are the last `2 * width` of
 * `keysValues`. Self-attention passes one fused projection as both. Returns `[queries, width]`.
 */
export function attention(
  pass: Pass,
  queries: Matrix,
  keysValues: Matrix,
  layout: Layout,
  { width, heads, dropout }: { width: number; heads: number; dropout: number },
): Matrix {
  const [q, k, v] = split(queries, keysValues, width);
  const out = allocateLike(q);
  const logSums = allocate(q.rows, heads);
  const args = { q, k, v, out, logSums, layout, heads, mask: pass.dropout(dropout) };
  forward(args);

  const { tape } = pass;
  if (tape && (tape.tracks(queries) || tape.tracks(keysValues))) {
    const saved = [queries, keysValues, out, logSums, layout.keyRanges];
    tape.record(out, saved, (dOut) => {
      const dQueries = allocateLike(queries);
      const dKeysValues = keysValues === queries ? dQueries : allocateLike(keysValues);
      const [dq, dk, dv] = split(dQueries, dKeysValues, width);
      backward(args, { dOut, dq, dk, dv });
      tape.add(queries, dQueries);
      if (keysValues !== queries) tape.add(keysValues, dKeysValues);
    });
  }
  return out;
}
