import type { Matrix } from '../../matrix';

export const EPSILON = 1e-30;

export interface FactoredTensor {
  value: Matrix;
  gradient: Matrix;
  /** Running means of the squared gradient, `[rows, 1]` and `[1, columns]`. Both are parts of `means`. */
  rowMeans: Matrix;
  columnMeans: Matrix;
  beta: number;
  decayFactor: number;
}

export interface FactoredUpdate {
  /** Those of one slab are in the order in which they lie there. */
  tensors: FactoredTensor[];
  /** `[1, all]`. */
  means: Matrix;
  clip: Matrix;
  learningRate: number;
}
