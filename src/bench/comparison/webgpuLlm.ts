// webgpu-llm, which trains a Llama-style model on WGSL written by hand. It needs shader-f16,
// timestamp queries and subgroups of exactly 32.
import { LLMEngine, Model } from 'webgpu-llm/llm';
import type { Parameters } from '../../engine/parameters';
import { buildModel } from '../../model/spec';
import { CLIP, LEARNING_RATE, SEED, type Prepared } from '../cases';
import { LLAMA_CONFIG, LLAMA_ROW_TOKENS, llamaBatch, llamaSpec } from './specs';

/** It takes one window of packed rows at a time. This is the longest for its faster attention gradient. */
const WINDOW_TOKENS = 1024;
const HEAD_DIM = LLAMA_CONFIG.hidden_size / LLAMA_CONFIG.num_attention_heads;

const NORMS = { attn_norm_w: 'input_layernorm', ffn_norm_w: 'post_attention_layernorm' };
const PROJECTIONS = {
  wq: 'self_attn.q_proj',
  wk: 'self_attn.k_proj',
  wv: 'self_attn.v_proj',
  wo: 'self_attn.o_proj',
  w_gate: 'mlp.gate_proj',
  w_up: 'mlp.up_proj',
  w_down: 'mlp.down_proj',
};

/** It rotates neighbouring columns of a head, where Transformers pairs a head's two halves. */
function beforeInterleaving(column: number): number {
  const inHead = column % HEAD_DIM;
  return column - inHead + (inHead >> 1) + (inHead % 2) * (HEAD_DIM / 2);
}

/** The lab's starting weights, with each projection as `[inputs, outputs]`. */
function weightsOf(parameters: Parameters) {
  const values = (module: string) => parameters.startingValues(SEED, `${module}.weight`);
  function projection(module: string): Float32Array {
    const [outputs, inputs] = parameters.shapeOf(`${module}.weight`);
    const rowOf = /[qk]_proj$/.test(module) ? beforeInterleaving : (column: number) => column;
    return values(module).map(
      (_, at, all) => all[rowOf(at % outputs) * inputs + Math.floor(at / outputs)],
    );
  }
  const tensors = [
    { name: 'tok_emb', data: values('model.embed_tokens') },
    { name: 'final_norm_w', data: values('model.norm') },
  ];
  for (let layer = 0; layer < LLAMA_CONFIG.num_hidden_layers; layer++) {
    for (const [name, module] of Object.entries(NORMS))
      tensors.push({ name: `L${layer}.${name}`, data: values(`model.layers.${layer}.${module}`) });
    for (const [name, module] of Object.entries(PROJECTIONS))
      tensors.push({
        name: `L${layer}.${name}`,
        data: projection(`model.layers.${layer}.${module}`),
      });
  }
  return tensors;
}

export async function prepare(mixed: boolean): Promise<Prepared> {
  const engine = await new LLMEngine().init();
  const model = new Model(engine, {
    vocab_size: LLAMA_CONFIG.vocab_size,
    d_model: LLAMA_CONFIG.hidden_size,
    d_ff: LLAMA_CONFIG.intermediate_size,
    n_layers: LLAMA_CONFIG.num_hidden_layers,
    n_heads: LLAMA_CONFIG.num_attention_heads,
    n_kv_heads: LLAMA_CONFIG.num_key_value_heads,
    head_dim: HEAD_DIM,
    kv_dim: HEAD_DIM * LLAMA_CONFIG.num_key_value_heads,
    rms_eps: LLAMA_CONFIG.rms_norm_eps,
    activation: 'swiglu',
    seq_len: WINDOW_TOKENS,
    precision: mixed ? 'mixed' : 'fp32',
  });
  model.allocate();
  model.allocActivations();
  model.allocBackward();
  model.importWeights(weightsOf(buildModel(llamaSpec()).parameters));
  if (mixed) model._refreshF16Weights();

  const batch = llamaBatch();
  const tokens = Uint32Array.from(
    batch.flatMap(({ source, target }) => [...source, ...target.slice(0, -1)]),
  );
  const targets = Uint32Array.from(batch.flatMap(({ target }) => target));
  const rowStarts = new Uint32Array(WINDOW_TOKENS).map((_, at) => at - (at % LLAMA_ROW_TOKENS));
  const windows = tokens.length / WINDOW_TOKENS;
  const adamW = { lr: LEARNING_RATE, beta2: 0.999, weight_decay: 0, grad_clip: CLIP };

  async function task(): Promise<number> {
    let loss = 0;
    for (let start = 0; start < tokens.length; start += WINDOW_TOKENS) {
      const inputs = tokens.slice(start, start + WINDOW_TOKENS);
      loss += await model.forwardLoss(
        inputs,
        targets.slice(start, start + WINDOW_TOKENS),
        rowStarts,
      );
      await model.backward(inputs, start > 0);
    }
    await model.step(adamW, windows);
    return loss / windows;
  }
  return { task, precision: mixed ? 'f16 weights going forward' : 'f32' };
}
