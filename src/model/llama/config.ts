// The config.json of Llama, SmolLM2, Qwen2 and Qwen3.
import { z } from 'zod';
import { isFields } from '../../data/sources/jsonShapes';
import type { Fields } from '../../data/sources/records';
import { ACTIVATIONS, type Activation } from '../../engine/ops/activation/types';
import { dropoutSchema, layersSchema, parseFields, size, type Architecture } from '../architecture';
import type { ParsedConfig } from '../family';
import { ropeScalingSchema, type RopeScaling } from './rope';

export interface LlamaArchitecture extends Architecture {
  kvHeads: number;
  headDim: number;
  activation: Activation;
  /** The longest sequence, prompt and output together. */
  positions: number;
  ropeTheta: number;
  ropeScaling: RopeScaling;
  qkvBias: boolean;
  outputBias: boolean;
  mlpBias: boolean;
  /** Qwen3 normalises each head's queries and keys. */
  qkNorm: boolean;
  tiedHead: boolean;
  endTokens: number[];
}

const token = z.int().min(0);

const configSchema = z.object({
  model_type: z.string(),
  vocab_size: size(1_000_000),
  hidden_size: size(16_384),
  intermediate_size: size(65_536),
  num_hidden_layers: layersSchema,
  num_attention_heads: size(128),
  num_key_value_heads: size(128).nullish(),
  head_dim: size(256).nullish(),
  hidden_act: z.enum(ACTIVATIONS).default('silu'),
  max_position_embeddings: z.int().min(16).default(2048),
  rms_norm_eps: z.number().positive().default(1e-6),
  rope_theta: z.number().positive().default(10_000),
  rope_scaling: ropeScalingSchema,
  partial_rotary_factor: z.literal(1).nullish(),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  attention_dropout: dropoutSchema.default(0),
  use_sliding_window: z.boolean().default(false),
  sliding_window: z.int().nullish(),
  tie_word_embeddings: z.boolean().default(false),
  eos_token_id: z.union([token, z.array(token)]).nullish(),
});

/** Transformers 5 moved theta and the scaling into `rope_parameters`, and old files say `type`. */
function withRopeFields(json: Fields): Fields {
  const rope = [json.rope_parameters, json.rope_scaling].find(isFields) ?? {};
  return {
    ...json,
    rope_theta: rope.rope_theta ?? json.rope_theta,
    rope_scaling: {
      original_max_position_embeddings: json.max_position_embeddings,
      ...rope,
      rope_type: rope.rope_type ?? rope.type ?? 'default',
    },
  };
}

export function parseConfig(json: Fields): ParsedConfig<LlamaArchitecture> {
  const config = parseFields(configSchema, withRopeFields(json));
  const heads = config.num_attention_heads;
  const kvHeads = config.num_key_value_heads ?? heads;
  const headDim =
    config.head_dim ?? (config.model_type === 'qwen3' ? 128 : config.hidden_size / heads);
  if (heads % kvHeads !== 0 || headDim % 2 !== 0)
    throw new Error('config.json has heads that do not divide evenly');
  // Within one window, sliding attention is plain attention.
  const window = (config.use_sliding_window ? config.sliding_window : null) ?? Infinity;
  const architecture = {
    vocabulary: config.vocab_size,
    width: config.hidden_size,
    heads,
    feedForward: config.intermediate_size,
    encoderLayers: 0,
    decoderLayers: config.num_hidden_layers,
    epsilon: config.rms_norm_eps,
    dropout: config.attention_dropout,
    kvHeads,
    headDim,
    activation: config.hidden_act,
    positions: Math.min(config.max_position_embeddings, window),
    ropeTheta: config.rope_theta,
    ropeScaling: config.rope_scaling,
    qkvBias: config.model_type === 'qwen2' || config.attention_bias,
    outputBias: config.model_type !== 'qwen2' && config.attention_bias,
    mlpBias: config.mlp_bias,
    qkNorm: config.model_type === 'qwen3',
    tiedHead: config.tie_word_embeddings,
    endTokens: [config.eos_token_id ?? []].flat(),
  };
  return { architecture, newModules: [] };
}

export const writeConfig = (
  { decoderLayers, dropout }: LlamaArchitecture,
  original: Fields,
): Fields => ({
  ...original,
  num_hidden_layers: decoderLayers,
  layer_types: Array.isArray(original.layer_types)
    ? original.layer_types.slice(0, decoderLayers)
    : undefined,
  attention_dropout: dropout,
});
