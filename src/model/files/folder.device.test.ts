import { describe, expect, test } from 'vitest';
import { fromBytes } from '../../data/sources/bytes';
import { bytesOf } from '../../testing/sources';
import fixture from '../fixtures/roberta.json';
import { testPretrained } from '../testing/pretrained';
import { openModel } from './open';

const decode = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
const FILES = Object.fromEntries(
  Object.entries(fixture.files).map(([name, base64]) => [name, decode(base64)]),
);

function folderWith(changes) {
  const files = { ...FILES, ...changes };
  return { label: 'tiny', file: async (name) => files[name] && fromBytes(bytesOf(files[name])) };
}

describe.each([
  ['safetensors, with vocab.json and merges.txt', {}],
  [
    'a legacy pickle, with tokenizer.json',
    {
      'model.safetensors': undefined,
      'pytorch_model.bin': FILES['legacy.bin'],
      'vocab.json': undefined,
    },
  ],
  ['a zipped pickle', { 'model.safetensors': undefined, 'pytorch_model.bin': FILES['zipped.bin'] }],
])('a RoBERTa folder of %s', (_, changes) =>
  testPretrained(folderWith(changes), folderWith(changes), fixture),
);

const config = (changes) =>
  JSON.stringify({ ...JSON.parse(new TextDecoder().decode(FILES['config.json'])), ...changes });

test.each([
  [{ 'config.json': config({ model_type: 'gpt2' }) }, /"gpt2" model.*SmolLM2/],
  [{ 'config.json': config({ hidden_act: 'relu' }) }, /hidden_act/],
  [{ 'config.json': config({ num_hidden_layers: 9 }) }, /not those of the model/],
  [{ 'merges.txt': undefined, 'tokenizer.json': undefined }, /Save the tokenizer/],
  [{ 'model.safetensors': 'version https://git-lfs.github.com/spec/v1' }, /git lfs pull/],
  [{ 'model.safetensors': FILES['model.safetensors'].slice(0, -9) }, /cut short/],
  [
    {
      'model.safetensors': undefined,
      'pytorch_model.bin': Uint8Array.of(0x80, 2, ...bytesOf('cbuiltins\nprint\n.')),
    },
    /asks for builtins.print/,
  ],
])('a model that cannot be loaded is refused with the reason (%#)', (changes, reason) => {
  const folder = folderWith(changes);
  return expect(openModel({ folder, base: folder })).rejects.toThrow(reason);
});
