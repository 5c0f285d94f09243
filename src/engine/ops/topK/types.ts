import type { Matrix } from '../../matrix';
import type { Copy } from '../pointer/types';

export interface Selection {
  logits: Matrix;
  copy: Copy | undefined;
  /** `[beams, length]`: the tokens that are penalised. */
  history: Matrix;
  /** The column of `history` that then receives the best token that goes on. */
  bestColumn: number;
  repetitionPenalty: number;
  /** `[ends, 1]`, in rising order. */
  endIds: Matrix;
  out: Matrix;
}
