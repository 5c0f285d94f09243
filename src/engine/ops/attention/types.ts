import type { Matrix } from '../../matrix';
import type { DropoutMask } from '../dropout/mask';
import type { Layout } from './layout';

export interface AttentionShape {
  heads: number;
  /** Fewer than `heads` in grouped-query attention, where neighbouring heads share keys and values. */
  kvHeads: number;
  headDim: number;
  /** What the dot products are multiplied by. */
  scale: number;
}

export interface Operands {
  q: Matrix;
  k: Matrix;
  v: Matrix;
  out: Matrix;
  shape: AttentionShape;
  /** `[heads, 2 * reach + 1]`: added to the score of a key that lies `column - reach` after its query. */
  bias: Matrix | undefined;
}

export interface Attention extends Operands {
  /**
   * `[queries, 2 * heads]`, for the GPU's backward pass: each softmax's log-sum-exp, and then its
   * delta, which is `out . dOut`. They share a buffer, as WebGPU promises only eight.
   */
  stats: Matrix;
  layout: Layout;
  /** Its row is `query * heads + head`, and its column the key's index in its segment. */
  mask: DropoutMask | undefined;
}

export interface AttentionGradients {
  dOut: Matrix;
  dq: Matrix;
  dk: Matrix;
  dv: Matrix;
  /** `[queries, heads * (2 * reach + 1)]`, zeroed: each query's term of the bias's gradient. */
  dBias: Matrix | undefined;
}

export interface CachedAttention extends Operands {
  /** `[queries, 1 + longest]`: how many keys each query sees, and then their rows, its own last. */
  slots: Matrix;
}

export const reachOf = (bias: Matrix | undefined): number => (bias ? (bias.columns - 1) / 2 : 0);
