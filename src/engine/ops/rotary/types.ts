import type { Matrix } from '../../matrix';

export interface Rotation {
  /** `[tokens, heads * headDim]`, turned in place. */
  x: Matrix;
  /** `[tokens, headDim]`: each token's cosines, then its sines. */
  angles: Matrix;
  /** -1 turns the other way, which is the gradient. */
  direction: 1 | -1;
}
