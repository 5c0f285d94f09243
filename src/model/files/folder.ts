// A model is a folder in Transformers' or PEFT's layout, whether on the hub, on disk or in a run's storage.
import { z } from 'zod';
import { decodeText, type ByteSource } from '../../data/sources/bytes';
import { messageOf } from '../../errors';

export interface ModelFolder {
  label: string;
  file(name: string): Promise<ByteSource | undefined>;
}

export const CONFIG = 'config.json';
export const GENERATION_CONFIG = 'generation_config.json';
export const WEIGHTS = 'model.safetensors';
export const ADAPTER_CONFIG = 'adapter_config.json';
export const ADAPTER_WEIGHTS = 'adapter_model.safetensors';
/** What the lab records of an adapter. A whole model has that in its config.json. */
export const ADAPTER_NOTES = 'docstring_lab.json';
/** Fingerprints of the functions that a model was trained on, as 64-bit floats. */
export const FINGERPRINTS = 'training-fingerprints.bin';

export async function readText(folder: ModelFolder, name: string): Promise<string | undefined> {
  const file = await folder.file(name);
  return file && decodeText(await file.read(0, file.size));
}

export async function readJsonFile(folder: ModelFolder, name: string): Promise<unknown> {
  const text = await readText(folder, name);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    throw new Error(`${name} is not valid JSON (${messageOf(cause)})`, { cause });
  }
}

export async function openFingerprints(
  ...folders: ModelFolder[]
): Promise<Set<number> | undefined> {
  let seen: Set<number> | undefined;
  for (const folder of new Set(folders)) {
    const file = await folder.file(FINGERPRINTS);
    if (file)
      seen = new Set([
        ...(seen ?? []),
        ...new Float64Array((await file.read(0, file.size)).buffer),
      ]);
  }
  return seen;
}

/** Says which model and which part of it an error is about. */
export async function explained<Result>(
  folder: ModelFolder,
  what: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError
        ? 'it is not in the form that Transformers saves'
        : messageOf(cause);
    throw new Error(`Cannot load ${what} of ${folder.label}: ${reason.replace(/\.$/, '')}.`, {
      cause,
    });
  }
}
