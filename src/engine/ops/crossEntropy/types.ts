import type { Matrix } from '../../matrix';
import type { Copy } from '../pointer/types';

export interface RowLosses {
  logits: Matrix;
  labels: Matrix;
  losses: Matrix;
  copy: Copy | undefined;
  /** If given, the logits, and the copy head's scores and gate, become gradients times this. */
  gradientScale: number | undefined;
}
