// The sizes and options that fix a model's parameters and what it computes.
import { z } from 'zod';

const size = (most: number) => z.int().min(1).max(most);

export const architectureSchema = z.strictObject({
  vocabulary: size(1_000_000),
  width: size(4096),
  heads: size(64),
  feedForward: size(16_384),
  encoderLayers: size(48),
  decoderLayers: size(48),
  /** Rows of the position table, of which RoBERTa leaves the first two unused. */
  positions: size(8194),
  epsilon: z.number().positive(),
  dropout: z.number().min(0).max(0.9),
  /** The residual stream bypasses each norm, which lets a new model take a high learning rate. */
  preNorm: z.boolean(),
  /** The decoder reads and writes with the encoder's word embeddings. */
  sharedEmbeddings: z.boolean(),
  /** The output mixes the vocabulary with attention over the source's tokens. */
  copyHead: z.boolean(),
});

export type Architecture = z.infer<typeof architectureSchema>;

/** RoBERTa's special tokens. */
export const START = 0;
export const PAD = 1;
export const END = 2;
export const FIRST_POSITION = PAD + 1;
