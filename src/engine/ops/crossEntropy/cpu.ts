import type { Matrix } from '../../matrix';
import { variable, type Value } from '../../wasm/assembler';
import { floats, ints } from '../../wasm/device';
import { byRows, eachColumn, eachTask, rowOf, scratch } from '../../wasm/kernel';
import {
  acrossLanes,
  add,
  constant,
  divide,
  exp,
  loadOne,
  max,
  multiply,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { copyDistribution } from '../pointer/cpu';
import type { RowLosses } from './types';

/** Writes exp((x - highest) * scale) along a row. Times `share`, that is the softmax. */
export function exponentiateRow(
  row: Value,
  out: Value | undefined,
  columns: Value,
  scale?: Value,
): Record<'highest' | 'share', Value> {
  const most = variable(loadOne(row));
  const total = variable(zeros());
  eachColumn(columns, (c) => {
    most.set(max(most, c.read(row)));
  });
  const highest = acrossLanes(max, most);
  eachColumn(columns, (c) => {
    const weight = variable(
      exp(multiply(subtract(c.read(row), highest), ...(scale ? [scale] : []))),
    );
    if (out) c.write(out, weight);
    total.set(add(total, c.term(weight)));
  });
  return { highest, share: variable(divide(constant('floats', 1), acrossLanes(add, total))) };
}

/** Returns a function from a row to the log of its sum of exponentials. */
export function logSumExpOf(logits: Matrix): (row: number) => number {
  const moments = scratch('moments', logits.rows, 2);
  eachTask(
    'logSumExp',
    byRows(logits, 30),
    { matrices: { logits, moments }, ints: { columns: logits.columns } },
    (row, u) => {
      const { highest, share } = exponentiateRow(rowOf(u.logits, row), undefined, u.columns);
      storeOne(rowOf(u.moments, row), highest);
      storeOne(rowOf(u.moments, row), share, 4);
    },
  );
  const values = floats(moments).slice();
  return (row) => values[2 * row] - Math.log(values[2 * row + 1]);
}

/** Each row becomes exp(logit - its first term) times its second. */
function toGradients(logits: Matrix, terms: Matrix): void {
  eachTask(
    'logitGradients',
    byRows(logits, 30),
    { matrices: { logits, terms }, ints: { columns: logits.columns } },
    (row, u) => {
      const values = rowOf(u.logits, row);
      const [logSumExp, factor] = [0, 4].map((offset) =>
        variable(loadOne(rowOf(u.terms, row), offset)),
      );
      eachColumn(u.columns, (c) => {
        c.write(values, multiply(exp(subtract(c.read(values), logSumExp)), factor));
      });
    },
  );
}

export function rowLossesCpu({ copy, gradientScale, ...args }: RowLosses): void {
  const { rows, columns } = args.logits;
  const logSumExp = logSumExpOf(args.logits);
  const rowTerms = scratch('terms', rows, 2);
  const [logits, terms, losses] = [args.logits, rowTerms, args.losses].map(floats);
  const labels = ints(args.labels);
  const scale = gradientScale ?? 0;
  for (let row = 0; row < rows; row++) {
    const label = labels[row];
    let logLikelihood = logits[row * columns + label] - logSumExp(row);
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
    terms[2 * row] = logSumExp(row);
    terms[2 * row + 1] = scale * generated;
  }
  if (gradientScale === undefined) return;
  toGradients(args.logits, rowTerms);
  for (let row = 0; row < rows; row++) logits[row * columns + labels[row]] -= terms[2 * row + 1];
}
