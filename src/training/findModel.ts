// The names by which an experiment or a screen can refer to a model in the browser's storage.
import type { Hub } from '../data/hub/client';
import { CONFIG, type ModelFolder } from '../model/files/folder';
import type { BaseReference } from '../model/files/peft';
import { isHubName, isShipped, models } from '../storage/modelRecords';
import { hubFolder, storedFolder, type DownloadProgress } from '../storage/models';
import {
  hashOfModel,
  resolveModel,
  STARTER_MODEL,
  withDecoding,
  type FoundModel,
} from './resolveModel';
import { parseTrainedName, runs, stages } from './run';
import { shippedFolder } from './shippedModels';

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
    if ((await hashOfModel(storedFolder(id, record))) === hash) return id;
  }
  return undefined;
}

export function findModel(
  name: string,
  hub: Hub,
  onProgress?: DownloadProgress,
): Promise<FoundModel> {
  return resolveModel(name, {
    folder: (wanted) => findFolder(wanted, hub, onProgress),
    findBase: findStoredBase,
  });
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
