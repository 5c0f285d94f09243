// generation_config.json, in which an exported model keeps its decoding settings.
import { decodeText, type Bytes } from '../data/sources/bytes';
import { isFields } from '../data/sources/records';
import { TOKEN_IDS } from '../model/files/config';
import type { ModelFolder } from '../model/files/folder';
import { decodingSchema, THESIS_DECODING, type Decoding } from './settings';

const NAMES = Object.entries({
  beams: 'num_beams',
  maxTokens: 'max_new_tokens',
  lengthPenalty: 'length_penalty',
  repetitionPenalty: 'repetition_penalty',
  earlyStopping: 'early_stopping',
}) as [keyof Decoding, string][];

export function writeGenerationConfig(decoding: Decoding): Bytes {
  return new TextEncoder().encode(
    JSON.stringify(
      {
        ...TOKEN_IDS,
        ...Object.fromEntries(NAMES.map(([ours, theirs]) => [theirs, decoding[ours]])),
      },
      null,
      2,
    ),
  );
}

/** The thesis's settings stand in for any that the folder lacks or the lab cannot follow. */
export async function openDecoding(folder: ModelFolder): Promise<Decoding> {
  const file = await folder.file('generation_config.json');
  const json: unknown = file && JSON.parse(decodeText(await file.read(0, file.size)));
  const fields = isFields(json) ? json : {};
  return decodingSchema.parse(
    Object.fromEntries(
      NAMES.map(([ours, theirs]) => [
        ours,
        decodingSchema.shape[ours].safeParse(fields[theirs]).data ?? THESIS_DECODING[ours],
      ]),
    ),
  );
}
