// A trained model leaves the lab as a zip of its folder, and comes back as that or as the folder.
import { writeZip, zipFiles } from '../../data/sources/archives';
import { chunksOf, fromBytes, type Chunks } from '../../data/sources/bytes';
import type { FileNode } from '../../data/sources/tree';
import { writeGenerationConfig } from '../../decoding/generationConfig';
import type { Decoding } from '../../decoding/settings';
import { MODEL_FILES, WEIGHT_FILES, type ModelFolder } from '../../model/files/folder';
import { readSafetensors, writeSafetensors } from '../../model/files/safetensors';
import { CHUNK_BYTES } from '../../storage/files';
import { importModel } from '../../storage/models';
import { stageModel } from '../findModel';
import type { Run } from '../run';
import { importRun, MANIFEST } from './runArchive';

export async function exportModel(
  folder: ModelFolder,
  decoding: Decoding,
  half: boolean,
): Promise<Blob> {
  const files = new Map<string, Chunks>();
  for (const name of MODEL_FILES) {
    const file = await folder.file(name);
    if (file)
      files.set(
        name,
        half && name === WEIGHT_FILES[0]
          ? writeSafetensors(await readSafetensors(file), 'F16')
          : chunksOf(file, CHUNK_BYTES),
      );
  }
  files.set('generation_config.json', chunksOf(fromBytes(writeGenerationConfig(decoding))));
  return writeZip(files);
}

/** The arm with the lowest validation loss: the test split has no say. */
function bestModel({ models, stages }: Run): string | undefined {
  const lossOf = (stage: string) =>
    stages.find(({ id }) => id === stage)?.history?.best?.loss ?? Infinity;
  const best = models
    .filter(({ decoder }) => decoder)
    .toSorted((a, b) => lossOf(a.stage) - lossOf(b.stage))
    .at(0);
  return best && stageModel(best.stage);
}

/** Takes a model's folder, a zip of one, or a run's archive. Names of files are paths. */
export async function importFiles(
  label: string,
  given: readonly FileNode[],
): Promise<{ model?: string; run?: Run }> {
  const files = given.length === 1 ? await zipFiles(await given[0].open()) : given;
  if (files.some(({ name }) => name === MANIFEST)) {
    const run = await importRun(files);
    return { run, model: bestModel(run) };
  }
  const [config = ''] = files
    .map(({ name }) => name)
    .filter((name) => /(^|\/)config\.json$/.test(name))
    .sort((a, b) => a.length - b.length);
  const base = config.slice(0, -'config.json'.length);
  return {
    model: await importModel({
      label,
      file: async (wanted) => files.find(({ name }) => name === base + wanted)?.open(),
    }),
  };
}
