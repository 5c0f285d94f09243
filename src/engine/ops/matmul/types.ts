import type { Matrix } from '../../matrix';

export interface Product {
  a: Matrix;
  b: Matrix;
  out: Matrix;
  transposeA?: boolean;
  transposeB?: boolean;
  /** Add to `out` in place of overwriting it. */
  accumulate?: boolean;
  /** `[1, columns]`, added to every row. */
  bias?: Matrix;
  /** If given, receives the GELU of `out`. */
  activated?: Matrix;
}
