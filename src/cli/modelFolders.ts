// The folders of models and adapters on disk.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import {
  ADAPTER_CONFIG,
  CONFIG,
  explained,
  readJsonFile,
  type ModelFolder,
} from '../model/files/folder';
import { isShipped } from '../storage/modelRecords';
import { openFile } from './disk';

/** Undefined for a name that is not meant as a path. */
export function modelPathOf(name: string, from = '.'): string | undefined {
  const path = resolve(from, name);
  if (!isShipped(name) && existsSync(path)) return path;
  if (/^[./~]|\.zip$/.test(name)) throw new Error(`${name}: there is no such file or folder.`);
  return undefined;
}

function checkIsModel(folder: string): void {
  if (![CONFIG, ADAPTER_CONFIG].some((name) => existsSync(join(folder, name))))
    throw new Error(`${folder} is not a model's folder: it has no ${CONFIG} or ${ADAPTER_CONFIG}.`);
}

export function diskFolder(path: string): ModelFolder {
  checkIsModel(path);
  return {
    label: basename(path),
    file: async (name) => (existsSync(join(path, name)) ? openFile(join(path, name)) : undefined),
  };
}

export async function modelFilesIn(folder: string): Promise<string[]> {
  checkIsModel(folder);
  const entries = await readdir(folder, { withFileTypes: true });
  return entries.filter((entry) => !entry.isDirectory()).map(({ name }) => join(folder, name));
}

/** An adapter's base is looked for from the working folder, as PEFT does, and beside the adapter. */
export const findBaseFolder = (name: string, adapterPath: string): string | undefined =>
  ['.', dirname(resolve(adapterPath))]
    .map((from) => resolve(from, name))
    .find((base) => existsSync(join(base, CONFIG)));

/** The folder that the adapter at `path` names as its base. */
export async function localBaseOf(path: string): Promise<string | undefined> {
  const folder = diskFolder(path);
  const config = await explained(folder, 'the adapter', () => readJsonFile(folder, ADAPTER_CONFIG));
  const name = z.object({ base_model_name_or_path: z.string() }).safeParse(config)
    .data?.base_model_name_or_path;
  return name === undefined ? undefined : findBaseFolder(name, path);
}
