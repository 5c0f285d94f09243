// The models that a command can name: those of the lab, those on the hub, and folders and archives.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { zipFiles } from '../data/sources/archives';
import { CONFIG, type ModelFolder } from '../model/files/folder';
import { openFile as openStored } from '../storage/files';
import { describeDownload, isHubName, isShipped } from '../storage/modelRecords';
import { hashOfModel, resolveModel, withDecoding, type FoundModel } from '../training/resolveModel';
import { shippedFolder } from '../training/shippedModels';
import { bestArm, folderAmong } from '../training/transfer/modelArchive';
import { MANIFEST, openRunArchive } from '../training/transfer/runArchive';
import { openFile } from './disk';
import { cachedHubFolder } from './hubCache';
import { hubSettings } from './hubSettings';
import { diskFolder, findBaseFolder, modelPathOf } from './modelFolders';
import { showProgress } from './progress';

/** A run's archive stands for its best arm. Its other models follow, as one may be that arm's base. */
async function modelsInZip(path: string): Promise<ModelFolder[]> {
  const label = basename(path);
  const files = await zipFiles(await openFile(path));
  if (!files.some(({ name }) => name === MANIFEST)) return [folderAmong(label, files)];
  const { run, needs, chunkOf } = await openRunArchive(files);
  const folderOf = ({ record }: (typeof needs)[number]): ModelFolder => ({
    label,
    file: (name) => Promise.resolve(record.files[name] && openStored(record.files[name], chunkOf)),
  });
  const best = needs.find(({ id }) => id === bestArm(run)?.stage);
  if (!best) throw new Error(`${label} holds no trained model.`);
  const whole = needs.filter(({ record }) => record.files[CONFIG]);
  return [withDecoding(folderOf(best), run.experiment.decoding), ...whole.map(folderOf)];
}

export function findOnDisk(model: string): Promise<FoundModel> {
  const archived = new Map<string, ModelFolder>();
  return resolveModel(model, {
    async folder(name) {
      const known = isShipped(name) ? shippedFolder(name) : archived.get(name);
      if (known) return known;
      const path = modelPathOf(name);
      if (path && (await stat(path)).isDirectory()) return diskFolder(path);
      if (path) {
        const [first, ...others] = await modelsInZip(path);
        for (const [index, other] of others.entries()) archived.set(`${name}#${index}`, other);
        return first;
      }
      if (!isHubName(name))
        throw new Error(
          `There is no model "${name}". Give writer, starter, encoder, a folder, or a name on the hub, such as HuggingFaceTB/SmolLM2-135M-Instruct.`,
        );
      return cachedHubFolder(name, hubSettings(), (...progress) =>
        showProgress(describeDownload(...progress)),
      );
    },
    async findBase(base) {
      for (const [name, folder] of archived)
        if ((await hashOfModel(folder)) === base.hash) return name;
      return existsSync(model) && !isShipped(model) ? findBaseFolder(base.name, model) : undefined;
    },
  });
}
