import { floats, ints } from '../../wasm/device';
import { logSumExpOf } from '../crossEntropy/cpu';
import { copyDistribution } from '../pointer/cpu';
import type { Selection } from './types';

/** Fills `best` with (value, index) pairs of the largest values, by insertion. */
function keepLargest(values: Float32Array, best: Float32Array): void {
  best.fill(-Infinity);
  const last = best.length - 2;
  let least = -Infinity;
  for (let id = 0; id < values.length; id++) {
    const value = values[id];
    if (value <= least) continue;
    let at = last;
    while (at > 0 && best[at - 2] < value) at -= 2;
    best.copyWithin(at + 2, at, last);
    best[at] = value;
    best[at + 1] = id;
    least = best[last];
  }
}

export function selectCpu({
  logits,
  copy,
  history,
  bestColumn,
  repetitionPenalty,
  endIds,
  out,
}: Selection): void {
  const logSumExp = logSumExpOf(logits);
  const allScores = floats(logits);
  const seen = ints(history);
  const best = floats(out);
  const ends = ints(endIds);
  const half = out.columns / 2;
  for (let row = 0; row < logits.rows; row++) {
    const scores = allScores.subarray(row * logits.columns, (row + 1) * logits.columns);
    const copying = copy && copyDistribution(copy, row);
    const shift = Math.log(copying?.generate ?? 1) - logSumExp(row);
    for (let id = 0; id < scores.length; id++) scores[id] += shift;
    copying?.ids.forEach((id, j) => {
      scores[id] = Math.log(Math.exp(scores[id]) + (1 - copying.generate) * copying.weights[j]);
    });
    for (const id of new Set(seen.subarray(row * history.columns, (row + 1) * history.columns))) {
      scores[id] *= repetitionPenalty;
    }
    const ending = best.subarray(row * out.columns + half, (row + 1) * out.columns);
    keepLargest(
      Float32Array.from(ends, (id) => scores[id]),
      ending,
    );
    for (let at = 1; at < half; at += 2) ending[at] = ends[ending[at]];
    for (const id of ends) scores[id] = -Infinity;
    keepLargest(scores, best.subarray(row * out.columns, row * out.columns + half));
    seen[row * history.columns + bestColumn] = Math.max(0, best[row * out.columns + 1]);
  }
}
