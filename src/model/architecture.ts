// The sizes that every family of model has. Each family adds its own settings to these.
import { z } from 'zod';

export const size = (most: number) => z.int().min(1).max(most);
export const layersSchema = size(128);
export const dropoutSchema = z.number().min(0).max(0.9);

export interface Architecture {
  vocabulary: number;
  width: number;
  heads: number;
  feedForward: number;
  /** Zero for a decoder-only model. */
  encoderLayers: number;
  decoderLayers: number;
  epsilon: number;
  dropout: number;
}

/** Parses config.json, or a part of it, and names the first field that is wrong. */
export function parseFields<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  file = 'config.json',
): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const what = path.length > 0 ? `a ${path.join('.')}` : 'contents';
  throw new Error(`${file} has ${what} that the lab cannot use (${message})`);
}
