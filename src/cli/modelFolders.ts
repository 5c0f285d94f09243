// The folders of models and adapters on disk.
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { fromBytes } from '../data/sources/bytes';
import { ADAPTER_CONFIG, CONFIG, explained, readJsonFile } from '../model/files/folder';

export async function modelFilesIn(folder: string): Promise<string[]> {
  if (![CONFIG, ADAPTER_CONFIG].some((name) => existsSync(join(folder, name))))
    throw new Error(`${folder} is not a model's folder: it has no ${CONFIG} or ${ADAPTER_CONFIG}.`);
  const entries = await readdir(folder, { withFileTypes: true });
  return entries.filter((entry) => !entry.isDirectory()).map(({ name }) => join(folder, name));
}

/** The folder that an adapter names as its base: from the working folder, as PEFT reads it, or beside the adapter. */
export async function localBaseOf(path: string): Promise<string | undefined> {
  if (!existsSync(join(path, ADAPTER_CONFIG))) return undefined;
  const folder = {
    label: path,
    file: async (name: string) => fromBytes(await readFile(join(path, name))),
  };
  const config = await explained(folder, 'the adapter', () => readJsonFile(folder, ADAPTER_CONFIG));
  const name = z.object({ base_model_name_or_path: z.string() }).safeParse(config)
    .data?.base_model_name_or_path;
  if (name === undefined) return undefined;
  return ['.', dirname(path)]
    .map((from) => resolve(from, name))
    .find((base) => existsSync(join(base, CONFIG)));
}
