import { z } from 'zod';

export const decodingSchema = z.strictObject({
  beams: z.int().min(1).max(16),
  /** Generated tokens at most, the end token included. */
  maxTokens: z.int().min(1).max(512),
  /** A finished output scores its log-probability over its length to this power. */
  lengthPenalty: z.number().min(0).max(5),
  repetitionPenalty: z.number().min(1).max(5),
  /** Stop once `beams` outputs have ended, even if a live one could still do better. */
  earlyStopping: z.boolean(),
  /** A less confident summary is scored, but not offered. */
  minConfidence: z.number().min(0).max(1).optional(),
  /** A less confident description of a parameter is scored, but gives way to a plain text. */
  minParameterConfidence: z.number().min(0).max(1).optional(),
});

export type Decoding = z.infer<typeof decodingSchema>;

export const THESIS_DECODING: Decoding = {
  beams: 4,
  maxTokens: 64,
  lengthPenalty: 1.15,
  repetitionPenalty: 1.05,
  earlyStopping: true,
};
