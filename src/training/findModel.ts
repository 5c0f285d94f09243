// The names by which an experiment or a screen can refer to a model.
import { readAsset } from '../assets';
import type { Hub } from '../data/hub/client';
import { fromBytes } from '../data/sources/bytes';
import { FINGERPRINTS, type ModelFolder } from '../model/files/folder';
import { models } from '../storage/modelRecords';
import { hubFolder, storedFolder, type DownloadProgress } from '../storage/models';
import { stages } from './run';

export const STARTER_MODEL = 'starter';
const STARTER_FILES = [
  'generation_config.json',
  'tokenizer_config.json',
  'config.json',
  'vocab.json',
  'merges.txt',
  'model.safetensors',
  FINGERPRINTS,
];

export const stageModel = (id: string): string => `stage:${id}`;
export const isHubName = (name: string): boolean => /^\w[\w.-]*\/\w[\w.-]*(@[\w./-]+)?$/.test(name);

/** `starter`, `stage:ID` for one that a run trained, `folder:ID` for an import, or a hub name. */
export async function findModel(
  name: string,
  hub: Hub,
  onProgress?: DownloadProgress,
): Promise<ModelFolder> {
  if (name === STARTER_MODEL) {
    return {
      label: 'the starter model',
      file: async (file) =>
        STARTER_FILES.includes(file) ? fromBytes(await readAsset(`starter/${file}`)) : undefined,
    };
  }
  if (isHubName(name)) return hubFolder(hub, name, onProgress);
  const record = await (name.startsWith('stage:')
    ? stages.get(name.slice('stage:'.length))
    : models.get(name));
  if (!record)
    throw new Error(
      `There is no model "${name}" here. Give a name on the hub, such as microsoft/codebert-base, or import its folder.`,
    );
  return storedFolder('name' in record ? record.name : 'the trained model', record);
}
