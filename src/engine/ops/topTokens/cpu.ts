import { floats, ints } from '../../wasm/device';
import { logSumsOf } from '../crossEntropy/cpu';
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

export function selectCpu({ logits, copy, history, repetitionPenalty, out }: Selection): void {
  const logSum = logSumsOf(logits);
  const allScores = floats(logits);
  const seen = ints(history);
  const best = floats(out);
  for (let row = 0; row < logits.rows; row++) {
    const scores = allScores.subarray(row * logits.columns, (row + 1) * logits.columns);
    const copying = copy && copyDistribution(copy, row);
    const shift = Math.log(copying?.generate ?? 1) - logSum(row);
    for (let id = 0; id < scores.length; id++) scores[id] += shift;
    copying?.ids.forEach((id, j) => {
      scores[id] = Math.log(Math.exp(scores[id]) + (1 - copying.generate) * copying.weights[j]);
    });
    for (const id of new Set(seen.subarray(row * history.columns, (row + 1) * history.columns))) {
      scores[id] *= repetitionPenalty;
    }
    keepLargest(scores, best.subarray(row * out.columns, (row + 1) * out.columns));
  }
}
