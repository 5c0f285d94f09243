import type { Matrix } from '../../matrix';
import type { Activation } from '../activation/types';

export interface Product {
  a: Matrix;

  /** May be quantised. */
  b: Matrix;
  out: Matrix;
  transposeA?: boolean;
  transposeB?: boolean;
  /** Multiplies the product, before anything is added to it. */
  scale?: number;
  /** Add to `out` in place of overwriting it. */
  accumulate?: boolean;
  /** `[1, columns]`, added to every row. */
  bias?: Matrix;
  /** If given, its `out` receives the activation of the result. */
  epilogue?: { activation: Activation; out: Matrix };
}
