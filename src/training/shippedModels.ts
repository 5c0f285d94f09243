// The models whose files come with the lab.
import { platform } from '../platform/platform';
import { fromBytes } from '../data/sources/bytes';
import {
  ADAPTER_CONFIG,
  ADAPTER_NOTES,
  ADAPTER_WEIGHTS,
  CONFIG,
  FINGERPRINTS,
  GENERATION_CONFIG,
  WEIGHTS,
  type ModelFolder,
} from '../model/files/folder';
import type { ShippedModel } from '../storage/modelRecords';

const FILES: Record<ShippedModel, string[]> = {
  starter: [CONFIG, 'tokenizer_config.json', 'vocab.json', 'merges.txt', WEIGHTS],
  encoder: [CONFIG, 'tokenizer_config.json', 'vocab.json', 'merges.txt', WEIGHTS],
  writer: [ADAPTER_CONFIG, ADAPTER_NOTES, ADAPTER_WEIGHTS],
};

export function shippedFolder(name: ShippedModel): ModelFolder {
  const files = [...FILES[name], GENERATION_CONFIG, FINGERPRINTS];
  return {
    label: `the ${name} model`,
    file: async (file) =>
      files.includes(file) ? fromBytes(await platform().readAsset(`${name}/${file}`)) : undefined,
  };
}
