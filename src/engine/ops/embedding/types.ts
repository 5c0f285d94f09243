import type { Matrix } from '../../matrix';

export interface Lookup {
  /** `[tokens, 1]`. */
  ids: Matrix;
  words: Matrix;
  /** RoBERTa's learned positions and its one token type. */
  added: { positionIds: Int32Array; positions: Matrix; type: Matrix } | undefined;
  out: Matrix;
}
