// config.json, both ways: a RoBERTa checkpoint's, an EncoderDecoderModel's, and the lab's own.
import { z } from 'zod';
import { TARGETS } from '../../data/pairs';
import {
  architectureSchema,
  END,
  FIRST_POSITION,
  PAD,
  START,
  type Architecture,
} from '../architecture';

/** How a model was taught to read, which it must be given again. */
const preprocessingSchema = z.object({
  splitIdentifiers: z.boolean(),
  sourceTokens: z.int().min(3),
  targetTokens: z.int().min(2),
  target: z.enum(TARGETS),
});
export type Preprocessing = z.infer<typeof preprocessingSchema>;

export const MODEL_FORMAT = 1;
/** A model with options that RoBERTa lacks goes by this type, so that Transformers refuses it. */
const OWN_TYPE = 'docstring-lab';

const stackSchema = z.object({
  model_type: z.literal('roberta'),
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
  docstring_lab: preprocessingSchema
    .extend({ format: z.int().max(MODEL_FORMAT, 'it was saved by a newer version of the lab') })
    .extend(
      architectureSchema.pick({ preNorm: true, sharedEmbeddings: true, copyHead: true }).shape,
    )
    .optional(),
});

export interface ModelConfig {
  architecture: Architecture;
  preprocessing?: Preprocessing;
  /** True for a checkpoint of one stack, which then starts both the encoder and the decoder. */
  singleStack: boolean;
}

/** A model from elsewhere is read as the thesis reads. */
export function preprocessingOf({ preprocessing, architecture }: ModelConfig): Preprocessing {
  const sourceTokens = Math.min(256, architecture.positions - FIRST_POSITION);
  return (
    preprocessing ?? {
      splitIdentifiers: false,
      sourceTokens,
      targetTokens: 64,
      target: 'first-paragraph',
    }
  );
}

function parsed<Schema extends z.ZodType>(schema: Schema, value: unknown): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new Error(`config.json has a ${path.join('.')} that the lab cannot use (${message})`);
}

export function readConfig(json: unknown): ModelConfig {
  const type = parsed(z.object({ model_type: z.string().default('roberta') }), json).model_type;
  if (!['roberta', 'encoder-decoder', OWN_TYPE].includes(type)) {
    throw new Error(
      `it is a "${type}" model, and the lab runs RoBERTa's architecture. Choose one such as microsoft/codebert-base`,
    );
  }
  const stack = type === 'roberta' && { ...(json as object), model_type: type };
  const {
    encoder,
    decoder,
    docstring_lab: own,
  } = parsed(
    pairSchema,
    stack ? { encoder: stack, decoder: { ...stack, tie_word_embeddings: true } } : json,
  );
  const shared = [
    'vocab_size',
    'hidden_size',
    'num_attention_heads',
    'intermediate_size',
    'max_position_embeddings',
    'layer_norm_eps',
  ] as const;
  const different = shared.find((key) => encoder[key] !== decoder[key]);
  if (different)
    throw new Error(
      `its encoder and decoder differ in ${different}, which the lab needs to be the same`,
    );
  const architecture = parsed(architectureSchema, {
    vocabulary: encoder.vocab_size,
    width: encoder.hidden_size,
    heads: encoder.num_attention_heads,
    feedForward: encoder.intermediate_size,
    encoderLayers: encoder.num_hidden_layers,
    decoderLayers: decoder.num_hidden_layers,
    positions: encoder.max_position_embeddings,
    epsilon: encoder.layer_norm_eps,
    dropout: encoder.hidden_dropout_prob,
    preNorm: own?.preNorm ?? false,
    sharedEmbeddings: own?.sharedEmbeddings ?? false,
    copyHead: own?.copyHead ?? false,
  });
  return {
    architecture,
    preprocessing: own && preprocessingSchema.parse(own),
    singleStack: stack !== false,
  };
}

export const isRoberta = ({ preNorm, sharedEmbeddings, copyHead }: Architecture): boolean =>
  !preNorm && !sharedEmbeddings && !copyHead;

export const TOKEN_IDS = {
  bos_token_id: START,
  decoder_start_token_id: START,
  pad_token_id: PAD,
  eos_token_id: END,
};

export function writeConfig(architecture: Architecture, preprocessing: Preprocessing): object {
  const { preNorm, sharedEmbeddings, copyHead } = architecture;
  const stack = (layers: number) => ({
    model_type: 'roberta',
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
    model_type: isRoberta(architecture) ? 'encoder-decoder' : OWN_TYPE,
    is_encoder_decoder: true,
    ...TOKEN_IDS,
    encoder: stack(architecture.encoderLayers),
    decoder: { ...stack(architecture.decoderLayers), is_decoder: true, add_cross_attention: true },
    docstring_lab: { format: MODEL_FORMAT, ...preprocessing, preNorm, sharedEmbeddings, copyHead },
  };
}
