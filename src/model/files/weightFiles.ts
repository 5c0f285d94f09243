// Finds a folder's weights: one file or several shards, of safetensors or of PyTorch's pickle.
import { z } from 'zod';
import type { ByteSource } from '../../data/sources/bytes';
import { hashFile, identify } from '../../data/sources/hash';
import { parseFields } from '../architecture';
import { ADAPTER_WEIGHTS, readJsonFile, WEIGHTS, type ModelFolder } from './folder';
import { readSafetensors } from './safetensors';
import type { TensorFile } from './tensors';

export interface WeightFiles {
  /** The file that lists the shards, if there are any. */
  index?: string;
  files: Map<string, ByteSource>;
}

export const MODEL_WEIGHT_NAMES = [WEIGHTS, 'pytorch_model.bin'];
export const ADAPTER_WEIGHT_NAMES = [ADAPTER_WEIGHTS, 'adapter_model.bin'];

const indexSchema = z.object({
  weight_map: z.record(
    z.string(),
    z.string().regex(/^\w[\w.-]*$/, 'a shard must lie beside the index'),
  ),
});

/** Takes the first of `names` that is there, whole or in shards. */
export async function findWeightFiles(
  folder: ModelFolder,
  names: readonly string[],
): Promise<WeightFiles> {
  for (const name of names) {
    const file = await folder.file(name);
    if (file) return { files: new Map([[name, file]]) };
  }
  for (const index of names.map((name) => `${name}.index.json`)) {
    const json = await readJsonFile(folder, index);
    if (json === undefined) continue;
    const files = new Map<string, ByteSource>();
    for (const shard of new Set(
      Object.values(parseFields(indexSchema, json, index).weight_map).sort(),
    )) {
      const file = await folder.file(shard);
      if (!file) throw new Error(`${shard} is missing, which ${index} lists`);
      files.set(shard, file);
    }
    return { index, files };
  }
  throw new Error(`there is no ${names.join(' or ')}, whole or in shards`);
}

export async function readTensors({ files }: WeightFiles): Promise<TensorFile> {
  const tensors: TensorFile = new Map();
  for (const [name, file] of files) {
    const read = name.endsWith('.safetensors')
      ? readSafetensors
      : (await import('./torch')).readTorch;
    for (const entry of await read(file)) tensors.set(...entry);
  }
  return tensors;
}

export async function hashWeights({ files }: WeightFiles): Promise<string> {
  const hashes: string[] = [];
  for (const file of files.values()) hashes.push(await hashFile(file));
  return hashes.length === 1 ? hashes[0] : identify(hashes);
}
