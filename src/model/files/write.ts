// The files of a model's or an adapter's folder, as the lab writes them.
import type { Fields } from '../../data/sources/records';
import type { Tokenizer } from '../../data/tokenizer/tokenizer';
import type { Parameters } from '../../engine/parameters';
import type { Tuning } from '../declarations';
import { MODEL_FORMAT, writeConfig, type ModelConfig, type Preprocessing } from './config';
import { ADAPTER_CONFIG, ADAPTER_NOTES, ADAPTER_WEIGHTS, CONFIG, WEIGHTS } from './folder';
import { PEFT_PREFIX, writeAdapterConfig, type AdapterNotes, type BaseReference } from './peft';
import { onDevice, type TensorFile } from './tensors';

/** Transformers refuses an integer for these floats, and JavaScript writes 1.0 as 1. */
const WHOLE_FLOAT = /^ *"\w+_(?:factor|penalty)": \d+(?=,?$)/gm;

export const toJson = (value: object): string =>
  JSON.stringify(value, null, 2).replace(WHOLE_FLOAT, '$&.0');

export const weightsFileOf = ({ adapter }: Tuning): string => (adapter ? ADAPTER_WEIGHTS : WEIGHTS);

/** All that can train, with the names and shapes that Transformers or PEFT gives it. */
export function tensorsOf(parameters: Parameters, { adapter }: Tuning): TensorFile {
  const prefix = adapter ? PEFT_PREFIX : '';
  return new Map(
    parameters.unfrozen.flatMap((parameter) =>
      parameter.names.map((name) => [
        prefix + name,
        onDevice(parameter.part(name), parameters.shapeOf(name)),
      ]),
    ),
  );
}

/** A whole model's configuration and tokenizer. */
export function describeModel(
  config: ModelConfig,
  preprocessing: Preprocessing,
  { files }: Tokenizer,
): Record<string, string> {
  const tokenizerConfig = JSON.parse(files['tokenizer_config.json'] ?? '{}') as Fields;
  // With an encoder, truncating in Python then cuts a source where the lab does.
  if (config.architecture.encoderLayers > 0)
    tokenizerConfig.model_max_length = preprocessing.sourceTokens;
  return {
    ...files,
    'tokenizer_config.json': toJson(tokenizerConfig),
    [CONFIG]: toJson(writeConfig(config, preprocessing)),
  };
}

/** An adapter takes its tokenizer from its base. */
export function describeAdapter(
  config: ModelConfig & Required<Tuning>,
  preprocessing: Preprocessing,
  parameters: Parameters,
  base: Required<BaseReference>,
): Record<string, string> {
  const notes: AdapterNotes = {
    format: MODEL_FORMAT,
    ...preprocessing,
    baseHash: base.hash,
    baseBits: config.baseBits,
  };
  return {
    [ADAPTER_CONFIG]: toJson(writeAdapterConfig(config, config.adapter, parameters, base)),
    [ADAPTER_NOTES]: toJson(notes),
  };
}
