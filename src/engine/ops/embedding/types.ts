import type { Matrix } from '../../matrix';

export interface Lookup {
  ids: Int32Array;
  words: Matrix;
  /** RoBERTa's learned positions and its one token type. */
  added: { positionIds: Int32Array; positions: Matrix; type: Matrix } | undefined;
  out: Matrix;
}
