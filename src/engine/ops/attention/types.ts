import type { Matrix } from '../../matrix';
import type { DropoutMask } from '../dropout/mask';
import type { Layout } from './layout';

export interface Attention {
  q: Matrix;
  k: Matrix;
  v: Matrix;
  out: Matrix;
  /** `[queries, heads]`: the log of each softmax's denominator. Only the GPU form uses it. */
  logSums: Matrix;
  layout: Layout;
  heads: number;
  /** Its row is `query * heads + head`, and its column the key's place in its segment. */
  mask: DropoutMask | undefined;
}

export interface AttentionGradients {
  dOut: Matrix;
  dq: Matrix;
  dk: Matrix;
  dv: Matrix;
}
