// The names by which an experiment or a screen can refer to a model, and the bases of adapters.

import type { Hub } from '../data/hub/client';
import { fromBytes } from '../data/sources/bytes';
import { decodingFields, readGenerationConfig } from '../decoding/generationConfig';
import type { Decoding } from '../decoding/settings';
import { CONFIG, GENERATION_CONFIG, type ModelFolder } from '../model/files/folder';
import { isAdapter, type ModelFiles } from '../model/files/open';
import { openAdapter, type BaseReference } from '../model/files/peft';
import { findWeightFiles, hashWeights, MODEL_WEIGHT_NAMES } from '../model/files/weightFiles';
import { toJson } from '../model/files/write';
import { isHubName, isShipped, models } from '../storage/modelRecords';
import { hubFolder, storedFolder, type DownloadProgress } from '../storage/models';
import { parseTrainedName, runs, stages } from './run';
import { shippedFolder } from './shippedModels';

export const STARTER_MODEL = 'starter';

function withDecoding(folder: ModelFolder, decoding: Decoding): ModelFolder {
  async function file(name: string) {
    if (name !== GENERATION_CONFIG) return folder.file(name);
    const fields = { ...(await readGenerationConfig(folder)), ...decodingFields(decoding) };
    return fromBytes(new TextEncoder().encode(toJson(fields)));
  }
  return { ...folder, file };
}

export interface FoundModel extends ModelFiles {
  /** What the lab knows the base by. */
  baseName: string;
}

/** `starter`, `writer`, `stage:ID/RUN` for one that a run trained, `folder:ID` for an import, or a hub name. */
export async function findFolder(
  name: string,
  hub: Hub,
  onProgress?: DownloadProgress,
): Promise<ModelFolder> {
  if (isShipped(name)) return shippedFolder(name);
  if (isHubName(name)) return hubFolder(hub, name, onProgress);
  const trained = parseTrainedName(name);
  const record = await (trained ? stages.get(trained.stage) : models.get(name));
  if (!record)
    throw new Error(
      `There is no model "${name}" here. Give a name on the hub, such as HuggingFaceTB/SmolLM2-135M-Instruct, or import its folder.`,
    );
  const folder = storedFolder('name' in record ? record.name : 'the trained model', record);
  const run = trained?.run === undefined ? undefined : await runs.get(trained.run);
  return run ? withDecoding(folder, run.experiment.decoding) : folder;
}

/** An imported or trained model with the base's weights, or if their hash is not known, with its folder's name. */
async function findStoredBase({ name, hash }: BaseReference): Promise<string | undefined> {
  const imported = (await models.entries()).filter(([id]) => id.startsWith('folder:'));
  if (hash === undefined) {
    const folderName = name.split(/[/\\]/).findLast(Boolean);
    return imported.find(([, record]) => record.files[CONFIG] && record.name === folderName)?.[0];
  }
  const trained = (await stages.entries()).map(([id, record]) => [`stage:${id}`, record] as const);
  for (const [id, record] of [...imported, ...trained]) {
    if (!record.files[CONFIG]) continue;
    if (
      (await hashWeights(await findWeightFiles(storedFolder(id, record), MODEL_WEIGHT_NAMES))) ===
      hash
    )
      return id;
  }
  return undefined;
}

async function baseNameOf(adapter: ModelFolder): Promise<string> {
  const { base } = await openAdapter(adapter);
  const stored = await findStoredBase(base);
  if (stored) return stored;
  if (base.name === STARTER_MODEL) return base.name;
  if (isHubName(base.name)) return base.revision ? `${base.name}@${base.revision}` : base.name;
  throw new Error(
    `${adapter.label} is an adapter for "${base.name}", which is neither here nor a name on the hub. Import that model's folder first, or on the command line put it beside the adapter's.`,
  );
}

export async function findModel(
  name: string,
  hub: Hub,
  onProgress?: DownloadProgress,
): Promise<FoundModel> {
  const folder = await findFolder(name, hub, onProgress);
  if (!(await isAdapter(folder))) return { folder, base: folder, baseName: name };
  const baseName = await baseNameOf(folder);
  return { folder, base: await findFolder(baseName, hub, onProgress), baseName };
}

/** How an adapter should name its base, so that PEFT and another browser can find it. */
export async function referenceTo(
  { base, baseName }: FoundModel,
  hub: Hub,
): Promise<BaseReference> {
  if (!isHubName(baseName))
    return { name: baseName === STARTER_MODEL ? baseName : base.label, revision: null };
  const [name] = baseName.split('@');
  return { name, revision: await hubFolder(hub, baseName).revision() };
}
