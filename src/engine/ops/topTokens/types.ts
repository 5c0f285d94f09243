import type { Matrix } from '../../matrix';
import type { Copy } from '../pointer/types';

export interface Selection {
  logits: Matrix;
  copy: Copy | undefined;
  /** `[beams, length]`: each beam's tokens so far. */
  history: Matrix;
  repetitionPenalty: number;
  out: Matrix;
}
