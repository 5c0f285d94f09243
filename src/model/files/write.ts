// The files of a model's folder, as the lab writes them.
import type { Bytes } from '../../data/sources/bytes';
import type { TokenizerFile } from '../../data/tokenizer/tokenizer';
import type { Parameters } from '../../engine/parameters';
import type { Architecture } from '../architecture';
import { writeConfig, type Preprocessing } from './config';
import { FINGERPRINTS } from './folder';
import type { TensorFile } from './tensors';

/** With the shapes that PyTorch gives them. */
export function tensorsOf(parameters: Parameters): TensorFile {
  return new Map(
    parameters.all.flatMap(({ names, rows, columns, slab }) =>
      names.map((name) => [
        name,
        {
          shape: slab.decays ? [rows / names.length, columns] : [columns / names.length],
          read: () => parameters.read(name),
        },
      ]),
    ),
  );
}

/** Everything but the weights. */
export function describeModel(
  architecture: Architecture,
  preprocessing: Preprocessing,
  { vocab, merges }: TokenizerFile,
  fingerprints: Float64Array<ArrayBuffer>,
): Record<string, Bytes> {
  const encode = (text: string) => new TextEncoder().encode(text);
  const tokenizerConfig = {
    tokenizer_class: 'RobertaTokenizer',
    model_max_length: preprocessing.sourceTokens,
    clean_up_tokenization_spaces: false,
  };
  return {
    'config.json': encode(JSON.stringify(writeConfig(architecture, preprocessing), null, 2)),
    'vocab.json': encode(JSON.stringify(vocab)),
    'merges.txt': encode(`#version: 0.2\n${merges.map((merge) => `${merge}\n`).join('')}`),
    'tokenizer_config.json': encode(JSON.stringify(tokenizerConfig, null, 2)),
    [FINGERPRINTS]: new Uint8Array(fingerprints.buffer),
  };
}
