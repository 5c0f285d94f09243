// The configuration of a published model that is too large to keep, or to fetch for a test.
export const QWEN_CODER_1_5B = {
  model_type: 'qwen2',
  vocab_size: 151_936,
  hidden_size: 1536,
  intermediate_size: 8960,
  num_hidden_layers: 28,
  num_attention_heads: 12,
  num_key_value_heads: 2,
  max_position_embeddings: 32_768,
  rope_theta: 1e6,
  tie_word_embeddings: true,
  torch_dtype: 'bfloat16',
  eos_token_id: 151_643,
};
