// RoBERTa's config.json, both ways: a checkpoint of one stack, an EncoderDecoderModel, or the lab's own.
import { z } from 'zod';
import type { Fields } from '../../data/sources/records';
import { dropoutSchema, layersSchema, parseFields, size } from '../architecture';
import type { ParsedConfig } from '../family';

export const START = 0;
export const PAD = 1;
export const END = 2;
/** RoBERTa leaves the first rows of its position table unused. */
export const FIRST_POSITION = PAD + 1;

export const robertaSchema = z.strictObject({
  vocabulary: size(1_000_000),
  width: size(4096),
  heads: size(64),
  feedForward: size(16_384),
  encoderLayers: layersSchema,
  decoderLayers: layersSchema,
  /** Rows of the position table. */
  positions: size(8194),
  epsilon: z.number().positive(),
  dropout: dropoutSchema,
  /** The residual stream bypasses each norm, which lets a new model take a high learning rate. */
  preNorm: z.boolean(),
  /** The decoder reads and writes with the encoder's word embeddings. */
  sharedEmbeddings: z.boolean(),
  /** The output mixes the vocabulary with attention over the source's tokens. */
  copyHead: z.boolean(),
});
export type RobertaArchitecture = z.infer<typeof robertaSchema>;

/** A model with options that RoBERTa lacks goes by this type, in each stack too, so that Transformers refuses it. */
export const OWN_TYPE = 'docstring-lab';

export const TOKEN_IDS = { bos_token_id: START, decoder_start_token_id: START, pad_token_id: PAD };

/** One stack starts both the encoder and the decoder, and has none of these. */
const NEW_IN_DECODER = ['crossattention', 'lm_head.dense', 'lm_head.layer_norm'];

const stackSchema = z.object({
  model_type: z.enum(['roberta', OWN_TYPE]),
  vocab_size: z.int(),
  hidden_size: z.int(),
  num_attention_heads: z.int(),
  intermediate_size: z.int(),
  num_hidden_layers: z.int(),
  max_position_embeddings: z.int(),
  layer_norm_eps: z.number().default(1e-12),
  hidden_dropout_prob: z.number().default(0.1),
  hidden_act: z.literal('gelu').default('gelu'),
  position_embedding_type: z.literal('absolute').default('absolute'),
  pad_token_id: z.literal(PAD).default(PAD),
});

const pairSchema = z.object({
  encoder: stackSchema,
  decoder: stackSchema.extend({ tie_word_embeddings: z.literal(true).default(true) }),
  decoder_start_token_id: z.literal(START).nullish(),
  tie_encoder_decoder: z.literal(false).optional(),
  docstring_lab: z
    .object(robertaSchema.shape)
    .pick({ preNorm: true, sharedEmbeddings: true, copyHead: true, decoderLayers: true })
    .partial({ decoderLayers: true })
    .optional(),
});

const SAME_IN_BOTH = [
  'vocab_size',
  'hidden_size',
  'num_attention_heads',
  'intermediate_size',
  'max_position_embeddings',
  'layer_norm_eps',
] as const;

export function parseConfig(json: Fields): ParsedConfig<RobertaArchitecture> {
  const singleStack = json.model_type !== 'encoder-decoder' && !('encoder' in json);
  const stack = { model_type: 'roberta', ...json, tie_word_embeddings: true };
  const {
    encoder,
    decoder,
    docstring_lab: own,
  } = parseFields(
    pairSchema,
    singleStack ? { encoder: stack, decoder: stack, docstring_lab: json.docstring_lab } : json,
  );
  const different = SAME_IN_BOTH.find((key) => encoder[key] !== decoder[key]);
  if (different)
    throw new Error(
      `its encoder and decoder differ in ${different}, which the lab needs to be the same`,
    );
  const architecture = parseFields(robertaSchema, {
    vocabulary: encoder.vocab_size,
    width: encoder.hidden_size,
    heads: encoder.num_attention_heads,
    feedForward: encoder.intermediate_size,
    encoderLayers: encoder.num_hidden_layers,
    decoderLayers: own?.decoderLayers ?? decoder.num_hidden_layers,
    positions: encoder.max_position_embeddings,
    epsilon: encoder.layer_norm_eps,
    dropout: encoder.hidden_dropout_prob,
    preNorm: own?.preNorm ?? false,
    sharedEmbeddings: own?.sharedEmbeddings ?? false,
    copyHead: own?.copyHead ?? false,
  });
  // The lab's own encoder is no start for a decoder.
  return { architecture, newModules: singleStack && !own ? NEW_IN_DECODER : [] };
}

export function writeConfig(architecture: RobertaArchitecture): Fields {
  const { preNorm, sharedEmbeddings, copyHead } = architecture;
  const isOwn = preNorm || sharedEmbeddings || copyHead;
  const stack = (layers: number) => ({
    model_type: isOwn ? OWN_TYPE : 'roberta',
    vocab_size: architecture.vocabulary,
    hidden_size: architecture.width,
    num_attention_heads: architecture.heads,
    intermediate_size: architecture.feedForward,
    num_hidden_layers: layers,
    max_position_embeddings: architecture.positions,
    layer_norm_eps: architecture.epsilon,
    hidden_dropout_prob: architecture.dropout,
    attention_probs_dropout_prob: architecture.dropout,
    type_vocab_size: 1,
  });
  return {
    model_type: isOwn ? OWN_TYPE : 'encoder-decoder',
    is_encoder_decoder: true,
    ...TOKEN_IDS,
    eos_token_id: END,
    encoder: stack(architecture.encoderLayers),
    decoder: { ...stack(architecture.decoderLayers), is_decoder: true, add_cross_attention: true },
    docstring_lab: { preNorm, sharedEmbeddings, copyHead },
  };
}

/** A RobertaModel's, from a pair's. Of the lab's own options, only pre-norm alters the encoder. */
export function encoderConfigOf(pair: Fields): Fields {
  const { decoderLayers, preNorm } = parseConfig(pair).architecture;
  return {
    ...(pair.encoder as Fields),
    model_type: preNorm ? OWN_TYPE : 'roberta',
    docstring_lab: { ...(pair.docstring_lab as Fields), decoderLayers },
  };
}
