// What a stack's tokens attend to. A forward pass is written once, and training, prefill and
// decoding differ only in the `SelfAttention` that they give it.
import type { Matrix, Span } from '../engine/matrix';
import { attention, type AttentionOptions } from '../engine/ops/attention';
import { attentionLayout, pairSpans } from '../engine/ops/attention/layout';
import type { Pass } from '../engine/pass';

export interface SelfAttention {
  /** The most keys that a query sees. */
  longest: number;
  /** What `attend` reads, for `Pass.layer`. */
  shared: Matrix[];
  /** `qkv` is the layer's fused projection of the present tokens. */
  attend(pass: Pass, layer: number, qkv: Matrix, options: AttentionOptions): Matrix;
}

/** Each packed sequence attends to itself. */
export function withinSequences(
  spans: readonly Span[],
  { causal }: { causal: boolean },
): SelfAttention {
  const layout = attentionLayout(pairSpans(spans), causal);
  return {
    longest: layout.longestKeys,
    shared: [layout.keyRanges],
    attend: (pass, _, qkv, options) => attention(pass, qkv, qkv, layout, options),
  };
}
