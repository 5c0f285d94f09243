import type { Matrix } from '../../matrix';

export interface Lookup {
  ids: Int32Array;
  positionIds: Int32Array;
  words: Matrix;
  positions: Matrix;
  type: Matrix;
  out: Matrix;
}
