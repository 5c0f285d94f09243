// The frequencies of rotary positions, under each way of scaling them to longer texts.
import { z } from 'zod';

const positive = z.number().positive();

export const ropeScalingSchema = z.discriminatedUnion('rope_type', [
  // Dynamic scaling begins only past `max_position_embeddings`, which the lab never passes.
  z.object({ rope_type: z.enum(['default', 'dynamic']) }),
  z.object({ rope_type: z.literal('linear'), factor: positive }),
  z.object({
    rope_type: z.literal('llama3'),
    factor: positive,
    low_freq_factor: positive,
    high_freq_factor: positive,
    original_max_position_embeddings: positive,
  }),
  z.object({
    rope_type: z.literal('yarn'),
    factor: positive,
    original_max_position_embeddings: positive,
    attention_factor: positive.nullish(),
    beta_fast: positive.nullish(),
    beta_slow: positive.nullish(),
    mscale: z.null().optional(),
    truncate: z.literal(true).optional(),
  }),
]);
export type RopeScaling = z.infer<typeof ropeScalingSchema>;

const clamp = (share: number) => Math.min(1, Math.max(0, share));

/** From 0, where the i-th frequency is kept, to 1, where it is divided by the scaling's factor. */
function interpolation(
  scaling: RopeScaling,
  frequency: number,
  i: number,
  headDim: number,
  theta: number,
): number {
  if (scaling.rope_type === 'llama3') {
    const turns = (scaling.original_max_position_embeddings * frequency) / (2 * Math.PI);
    return clamp(
      (scaling.high_freq_factor - turns) / (scaling.high_freq_factor - scaling.low_freq_factor),
    );
  }
  if (scaling.rope_type === 'yarn') {
    // https://arxiv.org/abs/2309.00071
    const indexOf = (turns: number) =>
      (headDim * Math.log(scaling.original_max_position_embeddings / (2 * Math.PI * turns))) /
      (2 * Math.log(theta));
    const low = Math.max(0, Math.floor(indexOf(scaling.beta_fast ?? 32)));
    const high = Math.min(headDim - 1, Math.ceil(indexOf(scaling.beta_slow ?? 1)));
    return clamp((i - low) / (high - low || 0.001));
  }
  return 1;
}

/** In radians for each position, and what the cosines and sines are multiplied by. */
export function ropeFrequencies(
  headDim: number,
  theta: number,
  scaling: RopeScaling,
): { frequencies: number[]; scale: number } {
  const factor = 'factor' in scaling ? scaling.factor : 1;
  const frequencies = Array.from({ length: headDim / 2 }, (_, i) => {
    const frequency = theta ** ((-2 * i) / headDim);
    const share = interpolation(scaling, frequency, i, headDim, theta);
    return frequency * (1 - share + share / factor);
  });
  const scale =
    scaling.rope_type === 'yarn'
      ? (scaling.attention_factor ?? 1 + 0.1 * Math.log(Math.max(1, factor)))
      : 1;
  return { frequencies, scale };
}
