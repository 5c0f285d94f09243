import type { Matrix } from '../../matrix';
import { floats, ints } from '../../wasm/device';
import { scratch, softmax } from '../../wasm/xnnpack';
import { copyDistribution } from '../pointer/cpu';
import type { RowLosses } from '.';

/** The softmax of each row, and the log of each row's sum of exponentials. */
export function softmaxWithLogSums(logits: Matrix): {
  probabilities: Matrix;
  logSums: Float64Array;
} {
  const { rows, columns } = logits;
  const probabilities = scratch('probabilities', rows, columns);
  softmax(logits, probabilities);
  const [values, shares] = [floats(logits), floats(probabilities)];
  const logSums = new Float64Array(rows).map((_, row) => {
    // Any probability that has not underflowed gives the sum away, and one is at least the mean.
    let at = row * columns;
    while (shares[at] < 1e-20) at++;
    return values[at] - Math.log(shares[at]);
  });
  return { probabilities, logSums };
}

export function rowLossesCpu({ copy, gradientScale, ...args }: RowLosses): void {
  const { probabilities, logSums } = softmaxWithLogSums(args.logits);
  const [logits, shares, losses] = [args.logits, probabilities, args.losses].map(floats);
  const labels = ints(args.labels);
  const { rows, columns } = args.logits;
  const scale = gradientScale ?? 0;
  for (let row = 0; row < rows; row++) {
    const at = row * columns;
    const label = labels[row];
    let logLikelihood = logits[at + label] - logSums[row];
    /** The share of the likelihood that came from the vocabulary. */
    let generated = 1;
    if (copy) {
      const { weights, ids, generate } = copyDistribution(copy, row);
      let copied = 0;
      for (let j = 0; j < ids.length; j++) if (ids[j] === label) copied += weights[j];
      const logGenerated = logLikelihood + Math.log(generate);
      logLikelihood =
        copied > 0 ? Math.log(Math.exp(logGenerated) + (1 - generate) * copied) : logGenerated;
      generated = Math.exp(logGenerated - logLikelihood);
      for (let j = 0; j < ids.length; j++) {
        const share = ids[j] === label && copied > 0 ? weights[j] / copied : 0;
        weights[j] = scale * (1 - generated) * (weights[j] - share);
      }
      floats(copy.gate)[row] = scale * (generate - generated);
    }
    losses[row] = -logLikelihood;
    if (gradientScale === undefined) continue;
    const factor = scale * generated;
    for (let c = at; c < at + columns; c++) logits[c] = shares[c] * factor;
    logits[at + label] -= factor;
  }
}
