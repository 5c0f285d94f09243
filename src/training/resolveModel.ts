// From a model's name to its files, and an adapter's to its base, wherever models are kept.
import { fromBytes } from '../data/sources/bytes';
import { decodingFields, readGenerationConfig } from '../decoding/generationConfig';
import type { Decoding } from '../decoding/settings';
import { GENERATION_CONFIG, type ModelFolder } from '../model/files/folder';
import { isAdapter, type ModelFiles } from '../model/files/open';
import { openAdapter, type BaseReference } from '../model/files/peft';
import { findWeightFiles, hashWeights, MODEL_WEIGHT_NAMES } from '../model/files/weightFiles';
import { toJson } from '../model/files/write';
import { isHubName } from '../storage/modelRecords';

export const STARTER_MODEL = 'starter';

/** The browser's storage, or the disk. */
export interface ModelStore {
  folder(name: string): Promise<ModelFolder>;
  /** The name of an adapter's base, if that is at hand without the hub. */
  findBase(base: BaseReference): Promise<string | undefined>;
}

export interface FoundModel extends ModelFiles {
  /** What the lab knows the base by. */
  baseName: string;
}

/** A trained model writes as its run's experiment says. */
export function withDecoding(folder: ModelFolder, decoding: Decoding): ModelFolder {
  async function file(name: string) {
    if (name !== GENERATION_CONFIG) return folder.file(name);
    const fields = { ...(await readGenerationConfig(folder)), ...decodingFields(decoding) };
    return fromBytes(new TextEncoder().encode(toJson(fields)));
  }
  return { ...folder, file };
}

export const hashOfModel = async (folder: ModelFolder): Promise<string> =>
  hashWeights(await findWeightFiles(folder, MODEL_WEIGHT_NAMES));

async function baseNameOf(adapter: ModelFolder, store: ModelStore): Promise<string> {
  const { base } = await openAdapter(adapter);
  const stored = await store.findBase(base);
  if (stored) return stored;
  if (base.name === STARTER_MODEL) return base.name;
  if (isHubName(base.name)) return base.revision ? `${base.name}@${base.revision}` : base.name;
  throw new Error(
    `${adapter.label} is an adapter for "${base.name}", which is neither here nor a name on the hub. Import that model's folder first, or on the command line put it beside the adapter's.`,
  );
}

export async function resolveModel(name: string, store: ModelStore): Promise<FoundModel> {
  const folder = await store.folder(name);
  if (!(await isAdapter(folder))) return { folder, base: folder, baseName: name };
  const baseName = await baseNameOf(folder, store);
  return { folder, base: await store.folder(baseName), baseName };
}
