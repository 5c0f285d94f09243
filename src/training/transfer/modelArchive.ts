// A trained model or adapter leaves the lab as a zip of its folder, and comes back as that or as the folder.
import type { Hub } from '../../data/hub/client';
import { writeZip, zipFiles } from '../../data/sources/archives';
import { chunksOf, fromBytes, type Chunks } from '../../data/sources/bytes';
import { CHUNK_BYTES } from '../../data/sources/hash';
import type { FileNode } from '../../data/sources/tree';
import { preprocessingOf, writeConfig } from '../../model/files/config';
import {
  CONFIG,
  FINGERPRINTS,
  GENERATION_CONFIG,
  WEIGHTS,
  type ModelFolder,
} from '../../model/files/folder';
import { mergedTensors } from '../../model/files/merge';
import { hasDecoder, isAdapter, listFiles, openModel } from '../../model/files/open';
import { readSafetensors, writeSafetensors } from '../../model/files/safetensors';
import { findWeightFiles, MODEL_WEIGHT_NAMES, readTensors } from '../../model/files/weightFiles';
import { describeModel, toJson } from '../../model/files/write';

import { importModel } from '../../storage/models';
import { findFolder, findModel } from '../findModel';
import { trainedName, type Run, type RunModel } from '../run';
import { importRun, MANIFEST } from './runArchive';

export interface ExportOptions {
  /** Stores the weights in f16. */
  half?: boolean;
  /** Folds an adapter into its base, which makes a whole model. */
  merge?: boolean;
}

type Files = Map<string, Chunks>;

const chunksOfText = (text: string) => chunksOf(fromBytes(new TextEncoder().encode(text)));

async function copiedFiles(
  folder: ModelFolder,
  names: readonly string[],
  half = false,
): Promise<Files> {
  const files: Files = new Map();
  for (const name of names) {
    const file = await folder.file(name);
    if (!file) continue;
    const narrowed = half && name.endsWith('.safetensors');
    files.set(
      name,
      narrowed ? writeSafetensors(await readSafetensors(file), 'F16') : chunksOf(file, CHUNK_BYTES),
    );
  }
  return files;
}

async function mergedFiles(name: string, hub: Hub, half = false): Promise<Files> {
  const found = await findModel(name, hub);
  const saved = await openModel(found);
  const files = await copiedFiles(found.folder, [FINGERPRINTS, GENERATION_CONFIG]);
  for (const [file, text] of Object.entries(
    describeModel(saved, preprocessingOf(saved), saved.tokenizer),
  ))
    files.set(file, chunksOfText(text));
  return files.set(WEIGHTS, writeSafetensors(mergedTensors(saved), half ? 'F16' : 'F32'));
}

/** Its configuration is written anew, and an encoder is laid out as Transformers keeps one alone. */
async function wholeFiles(folder: ModelFolder, half = false): Promise<Files> {
  const files = await copiedFiles(folder, await listFiles(folder), half);
  const saved = await openModel({ folder, base: folder });
  const config = writeConfig(saved, preprocessingOf(saved));

  const alone = hasDecoder(saved)
    ? undefined
    : saved.family.encoderAlone?.(
        config,
        await readTensors(await findWeightFiles(folder, MODEL_WEIGHT_NAMES)),
      );
  if (alone)
    files
      .set(WEIGHTS, writeSafetensors(alone.tensors, half ? 'F16' : 'F32'))
      .delete(GENERATION_CONFIG);
  return files.set(CONFIG, chunksOfText(toJson(alone?.config ?? config)));
}

export async function exportModel(
  name: string,
  hub: Hub,
  { half, merge }: ExportOptions,
): Promise<Blob> {
  const folder = await findFolder(name, hub);
  if (!(await isAdapter(folder))) return writeZip(await wholeFiles(folder, half));
  return writeZip(
    await (merge
      ? mergedFiles(name, hub, half)
      : copiedFiles(folder, await listFiles(folder), half)),
  );
}

/** The arm with the lowest validation loss: the test split has no say. */
export function bestArm({ models, stages }: Run): RunModel | undefined {
  const lossOf = (stage: string) =>
    stages.find(({ id }) => id === stage)?.history?.best?.loss ?? Infinity;
  return models
    .filter(({ decoder }) => decoder)
    .toSorted((a, b) => lossOf(a.stage) - lossOf(b.stage))
    .at(0);
}

/** The model among some files, whose names are paths: the one that is nearest the top. */
export function folderAmong(label: string, files: readonly FileNode[]): ModelFolder {
  const [config = ''] = files
    .map(({ name }) => name)
    .filter((name) => /(^|\/)(adapter_)?config\.json$/.test(name))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  const base = config.slice(0, config.lastIndexOf('/') + 1);
  return {
    label,
    file: async (wanted) => files.find(({ name }) => name === base + wanted)?.open(),
  };
}

/** Takes a model's folder, a zip of one, or a run's archive. Names of files are paths. */
export async function importFiles(
  label: string,
  given: readonly FileNode[],
): Promise<{ model?: string; run?: Run }> {
  const files = given.length === 1 ? await zipFiles(await given[0].open()) : given;
  if (files.some(({ name }) => name === MANIFEST)) {
    const run = await importRun(files);
    const best = bestArm(run);
    return { run, model: best && trainedName(run, best) };
  }
  return { model: await importModel(folderAmong(label, files)) };
}
