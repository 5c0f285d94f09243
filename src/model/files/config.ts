// config.json, both ways. Each family reads its own fields, and the lab keeps its own under one key.
import { z } from 'zod';
import { TARGETS } from '../../data/pairs';
import type { Fields } from '../../data/sources/records';
import { parseFields, type Architecture } from '../architecture';
import type { Bits } from '../declarations';
import { familyOf } from '../families';
import type { ParsedConfig } from '../family';
import type { ModelSpec } from '../spec';

export const MODEL_FORMAT = 1;

/** How a model was taught to read, which it must be given again. */
const preprocessingSchema = z.object({
  splitIdentifiers: z.boolean(),
  sourceTokens: z.int().min(3),
  targetTokens: z.int().min(2),
  target: z.enum(TARGETS),
  /** Only of a model that was trained with examples in its prompts. */
  examples: z.object({ count: z.int().min(1), tokens: z.int().min(1) }).optional(),
});
export type Preprocessing = z.infer<typeof preprocessingSchema>;

/** What the lab records of a model that it trained. */
export const ownFieldsSchema = preprocessingSchema.extend({
  format: z.int().max(MODEL_FORMAT, 'it was saved by a newer version of the lab'),
});

const commonSchema = z.looseObject({
  model_type: z.string().default('roberta'),
  quantization_config: z
    .null('its weights are quantised by another library: choose the original model')
    .optional(),
  docstring_lab: ownFieldsSchema.loose().optional(),
});

export interface ModelConfig extends ModelSpec, ParsedConfig<Architecture> {
  /** Its config.json. */
  json: Fields;
  /** The fewest bits that hold its weights exactly. */
  storedBits: Bits;
  preprocessing?: Preprocessing;
}

export const preprocessingFrom = (own: Preprocessing): Preprocessing =>
  preprocessingSchema.parse(own);

/** A decoder from elsewhere writes whole docstrings. Any other model is read as the thesis reads. */
export function preprocessingOf({
  preprocessing,
  family,
  architecture,
}: ModelConfig): Preprocessing {
  const { source, target } = family.limits(architecture);
  const isDecoder = family.task === 'CAUSAL_LM';
  return (
    preprocessing ?? {
      splitIdentifiers: false,
      sourceTokens: Math.min(isDecoder ? 320 : 256, source),
      targetTokens: Math.min(64, target),
      target: isDecoder ? 'sections' : 'first-paragraph',
    }
  );
}

export function readConfig(value: unknown): ModelConfig {
  const json = parseFields(commonSchema, value);
  const family = familyOf(json.model_type);
  return {
    family,
    ...family.parseConfig(json),
    json,
    storedBits: (json.dtype ?? json.torch_dtype) === 'bfloat16' ? 16 : 32,
    preprocessing: json.docstring_lab && preprocessingFrom(json.docstring_lab),
  };
}

/** For weights that the lab has written, which are never in the original's bf16. */
export function writeConfig(
  { family, architecture, json }: ModelConfig,
  preprocessing: Preprocessing,
): Fields {
  const written = family.writeConfig(architecture, { ...json, docstring_lab: undefined });
  return {
    ...written,
    dtype: undefined,
    torch_dtype: undefined,
    docstring_lab: {
      format: MODEL_FORMAT,
      ...preprocessing,
      ...(written.docstring_lab as Fields | undefined),
    },
  };
}
