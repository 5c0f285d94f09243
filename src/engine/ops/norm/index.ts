// Dropout, the residual sum and layer normalisation, in one pass over the rows.
import { perBackend } from '../../device';
import { allocate, allocateLike, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameters';
import type { Pass } from '../../pass';
import type { DropoutMask } from '../dropout/mask';
import { addColumnSums, fill } from '../rows';
import { normBackwardCpu, normCpu } from './cpu';
import { normBackwardGpu, normGpu } from './gpu';

export interface LayerNorm {
  weight: Parameter;
  bias: Parameter;
  epsilon: number;
}

interface Shared {
  mask: DropoutMask | undefined;
  gain: Matrix;
  sum: Matrix;
  /** `[tokens, 2]`: each row's mean, and the reciprocal of its deviation. */
  moments: Matrix;
}

export interface NormForward extends Shared {
  x: Matrix;
  residual: Matrix | undefined;
  shift: Matrix;
  epsilon: number;
  normed: Matrix;
}

export interface NormBackward extends Shared {
  /** In: the gradient of `normed`. Out: each row's term of the gain's gradient. */
  dNormed: Matrix;
  /** In, if `accumulate`: the gradient that reached `sum` directly. Out: all of its gradient. */
  dSum: Matrix;
  accumulate: boolean;
  dx: Matrix;
}

const forward = perBackend({ webgpu: normGpu, wasm: normCpu });
const backward = perBackend({ webgpu: normBackwardGpu, wasm: normBackwardCpu });

/** sum = residual + dropout(x), and its layer norm. All are `[tokens, width]`. */
export function addNorm(
  pass: Pass,
  x: Matrix,
  { weight, bias, epsilon }: LayerNorm,
  { residual, dropout = 0 }: { residual?: Matrix; dropout?: number } = {},
): { sum: Matrix; normed: Matrix } {
  const [sum, normed] = [allocate(x.rows, x.columns), allocate(x.rows, x.columns)];
  const shared = {
    mask: pass.dropout(dropout),
    gain: weight.value,
    sum,
    moments: allocate(x.rows, 2),
  };
  forward({ ...shared, x, residual, shift: bias.value, epsilon, normed });

  const { tape } = pass;
  if (tape && (tape.tracks(x) || tape.tracks(residual) || weight.trainable || bias.trainable)) {
    tape.recordMany([sum, normed], [sum, shared.moments], ([direct, throughNorm]) => {
      const dNormed = throughNorm ?? allocateLike(sum);
      if (!throughNorm) fill(dNormed, 0);
      const [dSum, dx] = [direct ?? allocateLike(sum), allocateLike(x)];
      if (bias.trainable) addColumnSums(dNormed, bias.gradient);
      backward({ ...shared, dNormed, dSum, accumulate: direct !== undefined, dx });
      if (weight.trainable) addColumnSums(dNormed, weight.gradient);
      tape.add(x, dx);
      if (residual) tape.add(residual, dSum);
    });
  }
  return { sum, normed };
}
