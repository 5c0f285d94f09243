// A Llama-style decoder's parameters, as Transformers' LlamaForCausalLM names them.
import type { Declarations } from '../declarations';
import type { LlamaArchitecture } from './config';

export type LlamaWeights = ReturnType<typeof declareWeights>;

/** The lower half stands for the thesis's encoder, which a schedule may freeze, and the upper for its decoder. */
export const lowerLayersOf = ({ decoderLayers }: LlamaArchitecture): number =>
  Math.floor(decoderLayers / 2);

export function declareWeights(architecture: LlamaArchitecture, declare: Declarations) {
  const { vocabulary, width, heads, kvHeads, headDim, feedForward, epsilon, decoderLayers } =
    architecture;
  const lowerLayers = lowerLayersOf(architecture);

  function layer(index: number) {
    const at = declare.within(
      `model.layers.${index}`,
      index < lowerLayers ? lowerLayers - 1 - index : undefined,
    );
    const attention = at.within('self_attn');
    const mlp = at.within('mlp');
    const qkv = { q_proj: heads * headDim, k_proj: kvHeads * headDim, v_proj: kvHeads * headDim };
    return {
      inputNorm: at.rmsNorm('input_layernorm', width, epsilon),
      qkv: attention.linear(qkv, width, { bias: architecture.qkvBias }),
      qkNorm: architecture.qkNorm
        ? {
            q: attention.rmsNorm('q_norm', headDim, epsilon),
            k: attention.rmsNorm('k_norm', headDim, epsilon),
          }
        : undefined,
      o: attention.linear({ o_proj: width }, heads * headDim, { bias: architecture.outputBias }),
      mlpNorm: at.rmsNorm('post_attention_layernorm', width, epsilon),
      gateUp: mlp.linear({ gate_proj: feedForward, up_proj: feedForward }, width, {
        bias: architecture.mlpBias,
      }),
      down: mlp.linear({ down_proj: width }, feedForward, { bias: architecture.mlpBias }),
    };
  }

  const embeddings = declare.atDepth(Infinity).table('model.embed_tokens', vocabulary, width);
  return {
    embeddings,
    layers: Array.from({ length: decoderLayers }, (_, index) => layer(index)),
    finalNorm: declare.rmsNorm('model.norm', width, epsilon),
    lmHead: architecture.tiedHead
      ? embeddings
      : declare.forWriting().table('lm_head', vocabulary, width),
  };
}
