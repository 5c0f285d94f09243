// The models that the comparison trains, beside the encoder-decoders of `bench`.
import { Random } from '../../engine/random';
import { readConfig } from '../../model/files/config';
import { planAdapter } from '../../model/lora';
import { loraSchema } from '../../model/loraSettings';
import type { Example } from '../../model/model';
import type { ModelSpec } from '../../model/spec';

export const BASE_BITS = 8;
export const LORA = loraSchema.parse({ rank: 16, alpha: 32, baseBits: BASE_BITS });

/** The `pretrained` preset's. At a lower one, rounding to 8 bits moves the loss about as much as a step does. */
export const LORA_LEARNING_RATE = 6e-4;

export const withLora = (base: ModelSpec): ModelSpec => ({
  ...base,
  adapter: planAdapter(base, LORA, []),
  baseBits: BASE_BITS,
});

/** The model in webgpu-llm's README. Its rotary base and tied head are the only ones that it has. */
export const LLAMA_CONFIG = {
  model_type: 'llama',
  vocab_size: 8192,
  hidden_size: 512,
  intermediate_size: 2048,
  num_hidden_layers: 8,
  num_attention_heads: 8,
  num_key_value_heads: 2,
  rms_norm_eps: 1e-5,
  rope_theta: 10_000,
  tie_word_embeddings: true,
};
export const LLAMA_ROW_TOKENS = 256;

export const llamaSpec = (): ModelSpec => readConfig(LLAMA_CONFIG);

/** Eight full rows with a loss on every token, so that no subject can skip anything. */
export function llamaBatch(): Example[] {
  const random = new Random('bench');
  const words = (length: number) =>
    Array.from({ length }, () => random.below(LLAMA_CONFIG.vocab_size));
  return Array.from({ length: 8 }, () => ({ source: words(1), target: words(LLAMA_ROW_TOKENS) }));
}
