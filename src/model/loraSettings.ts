// An experiment's LoRA settings. The page reads these without loading the engine.
import { z } from 'zod';
import { dropoutSchema, size } from './architecture';
import { BITS } from './declarations';

export const loraSchema = z.strictObject({
  rank: size(256).default(16),
  /** The update is scaled by alpha over the rank. Null is twice the rank. */
  alpha: z.number().positive().nullable().default(null),
  dropout: dropoutSchema.default(0),
  /** How many of each stack's top layers are adapted, or which, counted from 0. */
  layers: z
    .union([z.literal('all'), z.int().min(1), z.array(z.int().min(0)).min(1)], {
      error: 'expected "all", a number of top layers, or a list of layers',
    })
    .default('all'),
  /** By the ends of their names, as in PEFT's `target_modules`. */
  projections: z
    .union([z.literal('all'), z.array(z.string().min(1)).min(1)], {
      error: 'expected "all" or a list of names, such as ["q_proj", "v_proj"]',
    })
    .default('all'),
  /** Null keeps the checkpoint's own precision. */
  baseBits: z.literal(BITS).nullable().default(null),
});
export type LoraSettings = z.infer<typeof loraSchema>;
