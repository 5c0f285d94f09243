import type { Matrix } from '../../matrix';

export interface RowCopy {
  x: Matrix;
  out: Matrix;
  /** `[rows, 1]`: the rows of `x` to gather, or those of `out` to scatter to. */
  rows: Matrix;
  scatter: boolean;
}
