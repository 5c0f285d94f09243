import type { Matrix } from '../../matrix';
import type { DropoutMask } from '../dropout/mask';

interface Shared {
  mask: DropoutMask | undefined;
  /** False for RMS norm, which takes every mean as zero. */
  centred: boolean;
  gain: Matrix;
  sum: Matrix;
  /** `[tokens, 2]`: each row's mean, and the reciprocal of its deviation. */
  moments: Matrix;
}

export interface NormForward extends Shared {
  x: Matrix;
  residual: Matrix | undefined;
  shift: Matrix | undefined;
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
