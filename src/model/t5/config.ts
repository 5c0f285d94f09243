// The config.json of T5, Flan-T5, CodeT5 and the smaller CodeT5+ models.
import { z } from 'zod';
import type { Fields } from '../../data/sources/records';
import { ACTIVATIONS, type Activation } from '../../engine/ops/activation/types';
import { dropoutSchema, layersSchema, parseFields, size, type Architecture } from '../architecture';
import type { ParsedConfig } from '../family';

export interface T5Architecture extends Architecture {
  headDim: number;
  activation: Activation;
  gated: boolean;
  /** Of the relative position bias, and the distance beyond which all share the last. */
  buckets: number;
  maxDistance: number;
  tiedHead: boolean;
  /** The original T5 divides the decoder's output by the root of the width. */
  scalesOutput: boolean;
  startToken: number;
  endToken: number;
  padToken: number;
}

const token = z.int().min(0);

/** Its defaults are those of Transformers' T5Config. */
const configSchema = z.object({
  vocab_size: size(1_000_000).default(32_128),
  d_model: size(16_384).default(512),
  d_kv: size(256).default(64),
  d_ff: size(65_536).default(2048),
  num_layers: layersSchema.default(6),
  num_decoder_layers: layersSchema.nullish(),
  num_heads: size(128).default(8),
  relative_attention_num_buckets: size(1024).min(4).default(32),
  relative_attention_max_distance: z.int().min(1).default(128),
  dropout_rate: dropoutSchema.default(0.1),
  layer_norm_epsilon: z.number().positive().default(1e-6),
  feed_forward_proj: z
    .templateLiteral([z.enum(['', 'gated-']), z.enum(ACTIVATIONS)])
    .default('relu'),
  tie_word_embeddings: z.boolean().default(true),
  // Transformers 5 writes this in place of untying the head.
  scale_decoder_outputs: z.boolean().optional(),
  decoder_start_token_id: token.nullish(),
  eos_token_id: token.default(1),
  pad_token_id: token.default(0),
});

export function parseConfig(json: Fields): ParsedConfig<T5Architecture> {
  const config = parseFields(configSchema, json);
  const projection = config.feed_forward_proj;
  const scalesOutput = config.scale_decoder_outputs ?? config.tie_word_embeddings;
  const architecture = {
    vocabulary: config.vocab_size,
    width: config.d_model,
    heads: config.num_heads,
    feedForward: config.d_ff,
    encoderLayers: config.num_layers,
    decoderLayers: config.num_decoder_layers ?? config.num_layers,
    epsilon: config.layer_norm_epsilon,
    dropout: config.dropout_rate,
    headDim: config.d_kv,
    activation:
      projection === 'gated-gelu' ? 'gelu_new' : (projection.replace('gated-', '') as Activation),
    gated: projection.startsWith('gated-'),
    buckets: config.relative_attention_num_buckets,
    maxDistance: config.relative_attention_max_distance,
    tiedHead: config.tie_word_embeddings && scalesOutput,
    scalesOutput,
    startToken: config.decoder_start_token_id ?? config.pad_token_id,
    endToken: config.eos_token_id,
    padToken: config.pad_token_id,
  };
  return { architecture, newModules: [] };
}

export const writeConfig = (architecture: T5Architecture, original: Fields): Fields => ({
  ...original,
  num_layers: architecture.encoderLayers,
  num_decoder_layers: architecture.decoderLayers,
  dropout_rate: architecture.dropout,
  tie_word_embeddings: architecture.tiedHead,
});
