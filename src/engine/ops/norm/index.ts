// Dropout, the residual sum and layer or RMS normalisation, in one pass over the rows.
import { perBackend } from '../../device';
import { allocate, allocateLike, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameter';
import type { Pass } from '../../pass';
import { addColumnSums, fill } from '../rows';
import { normBackwardCpu, normCpu } from './cpu';
import { normBackwardGpu, normGpu } from './gpu';

export interface Norm {
  weight: Parameter;
  /** Without one it is RMS norm (https://arxiv.org/abs/1910.07467), which subtracts no mean. */
  bias?: Parameter;
  epsilon: number;
}

const forward = perBackend({ webgpu: normGpu, wasm: normCpu });
const backward = perBackend({ webgpu: normBackwardGpu, wasm: normBackwardCpu });

/** sum = residual + dropout(x), and its norm. All are `[tokens, width]`. */
export function addNorm(
  pass: Pass,
  x: Matrix,
  { weight, bias, epsilon }: Norm,
  { residual, dropout = 0 }: { residual?: Matrix; dropout?: number } = {},
): { sum: Matrix; normed: Matrix } {
  const sum = allocate(x.rows, x.columns);
  const normed = allocate(x.rows, x.columns);
  const shared = {
    mask: pass.dropout(dropout),
    centred: bias !== undefined,
    gain: weight.value,
    sum,
    moments: allocate(x.rows, 2),
  };
  forward({ ...shared, x, residual, shift: bias?.value, epsilon, normed });

  const { tape } = pass;
  if (tape && (tape.tracks(x) || tape.tracks(residual) || weight.trainable || bias?.trainable)) {
    tape.recordMany([sum, normed], [sum, shared.moments], ([direct, throughNorm]) => {
      const dNormed = throughNorm ?? allocateLike(sum);
      if (!throughNorm) fill(dNormed, 0);
      const dSum = direct ?? allocateLike(sum);
      const dx = allocateLike(x);
      if (bias?.trainable) addColumnSums(dNormed, bias.gradient);
      backward({ ...shared, dNormed, dSum, accumulate: direct !== undefined, dx });
      if (weight.trainable) addColumnSums(dNormed, weight.gradient);
      tape.add(x, dx);
      if (residual) tape.add(residual, dSum);
    });
  }
  return { sum, normed };
}
