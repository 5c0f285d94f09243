import { sliceColumns, sliceRows, type Matrix } from '../../matrix';
import { floats, ints } from '../../wasm/device';
import type { Segment } from '../attention/layout';
import { matmulCpu } from '../matmul/cpu';
import { multiplyCpu } from '../rows/cpu';
import type { Copy, Pointer, PointerGradients } from './types';

const block = (scores: Matrix, { queries, keys }: Segment) =>
  sliceColumns(sliceRows(scores, queries), 0, keys.length);

export function scoreCpu({ queries, keys, layout, scale }: Pointer, scores: Matrix): void {
  for (const segment of layout.segments) {
    const a = sliceRows(queries, segment.queries);
    const b = sliceRows(keys, segment.keys);
    matmulCpu({ a, b, transposeB: true, out: block(scores, segment) });
  }
  multiplyCpu(scores, scale);
}

export function scoreBackwardCpu(
  { queries, keys, layout, scale }: Pointer,
  { dScores, dQueries, dKeys }: PointerGradients,
): void {
  multiplyCpu(dScores, scale);
  for (const segment of layout.segments) {
    const a = block(dScores, segment);
    matmulCpu({ a, b: sliceRows(keys, segment.keys), out: sliceRows(dQueries, segment.queries) });
    matmulCpu({
      a,
      transposeA: true,
      b: sliceRows(queries, segment.queries),
      out: sliceRows(dKeys, segment.keys),
    });
  }
}

/** Turns one row of scores into weights, in place, and returns them beside their token ids. */
export function copyDistribution(
  copy: Copy,
  row: number,
): { weights: Float32Array; ids: Int32Array; generate: number } {
  const ranges = ints(copy.ranges);
  const ids = ints(copy.sourceIds).subarray(ranges[2 * row], ranges[2 * row + 1]);
  const weights = floats(copy.scores)
    .subarray(row * copy.scores.stride)
    .subarray(0, ids.length);
  let highest = -Infinity;
  for (const score of weights) highest = Math.max(highest, score);
  let total = 0;
  for (let j = 0; j < weights.length; j++) total += weights[j] = Math.exp(weights[j] - highest);
  for (let j = 0; j < weights.length; j++) weights[j] /= total;
  return { weights, ids, generate: 1 / (1 + Math.exp(-floats(copy.gate)[row])) };
}
