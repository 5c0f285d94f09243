// generation_config.json, in which an exported model keeps its decoding settings.
import { isFields } from '../data/sources/jsonShapes';
import type { Fields } from '../data/sources/records';
import type { Tokenizer } from '../data/tokenizer/tokenizer';
import {
  explained,
  GENERATION_CONFIG,
  readJsonFile,
  type ModelFolder,
} from '../model/files/folder';
import type { ModelSpec } from '../model/spec';
import { decodingSchema, THESIS_DECODING, type Decoding } from './settings';

const NAMES = Object.entries({
  beams: 'num_beams',
  maxTokens: 'max_new_tokens',
  lengthPenalty: 'length_penalty',
  repetitionPenalty: 'repetition_penalty',
  earlyStopping: 'early_stopping',
  // The lab's own. Transformers keeps a field that it does not know, and ignores it.
  minConfidence: 'min_confidence',
  minParameterConfidence: 'min_parameter_confidence',
}) as [keyof Decoding, string][];

export function decodingFields(decoding: Decoding): Fields {
  return Object.fromEntries(NAMES.map(([ours, theirs]) => [theirs, decoding[ours]]));
}

/** With it, Transformers' `generate` writes what the lab does. */
export function generationConfigOf(
  { family, architecture }: ModelSpec,
  { stopping }: Tokenizer,
  decoding: Decoding,
): Fields {
  return {
    ...family.tokenIds(architecture),
    ...decodingFields(decoding),
    min_new_tokens: stopping.minTokens || undefined,
    eos_token_id: stopping.endIds.length === 1 ? stopping.endIds[0] : stopping.endIds,
  };
}

export async function readGenerationConfig(folder: ModelFolder): Promise<Fields> {
  const json = await explained(folder, 'the decoding settings', () =>
    readJsonFile(folder, GENERATION_CONFIG),
  );
  return isFields(json) ? json : {};
}

/** The thesis's settings stand in for any that the folder lacks or the lab cannot follow. */
export async function openDecoding(folder: ModelFolder): Promise<Decoding> {
  const fields = await readGenerationConfig(folder);
  return decodingSchema.parse(
    Object.fromEntries(
      NAMES.map(([ours, theirs]) => [
        ours,
        decodingSchema.shape[ours].safeParse(fields[theirs]).data ?? THESIS_DECODING[ours],
      ]),
    ),
  );
}
