import type { Matrix } from '../../matrix';

export interface State {
  steps: number;
  /** Running means of the squared gradient: `[rows, 1]` and `[1, columns]`. */
  rowMeans: Matrix;
  columnMeans: Matrix;
}

export interface FactoredUpdate extends Omit<State, 'steps'> {
  value: Matrix;
  gradient: Matrix;
  /** `[1, columns]`: sums of the squared gradient, before clipping. */
  columnSquares: Matrix;
  clip: Matrix;
  settings: Record<'beta' | 'epsilon' | 'decayFactor' | 'learningRate', number>;
}
