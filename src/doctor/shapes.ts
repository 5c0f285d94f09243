// Models for checking and profiling, which need no files.
import { readConfig } from '../model/files/config';
import { planAdapter } from '../model/lora';
import { loraSchema } from '../model/loraSettings';
import { roberta } from '../model/roberta';
import type { RobertaArchitecture } from '../model/roberta/config';
import type { ModelSpec } from '../model/spec';

export function robertaOfWidth(
  width: number,
  layers: number,
  vocabulary: number,
  { copyHead = false } = {},
): ModelSpec {
  const architecture: RobertaArchitecture = {
    vocabulary,
    width,
    heads: width / 64,
    feedForward: 4 * width,
    encoderLayers: layers,
    decoderLayers: layers,
    positions: 514,
    epsilon: 1e-5,
    dropout: 0.1,
    preNorm: false,
    sharedEmbeddings: false,
    copyHead,
  };
  return { family: roberta, architecture };
}

/** `sizes` are fields of config.json. The base is in 8 bits, under the default adapter. */
export function llamaWithLora(sizes: Record<string, number>): ModelSpec {
  const config = readConfig({
    model_type: 'llama',
    max_position_embeddings: 8192,
    tie_word_embeddings: true,
    eos_token_id: 2,
    ...sizes,
  });
  return { ...config, adapter: planAdapter(config, loraSchema.parse({}), []), baseBits: 8 };
}
