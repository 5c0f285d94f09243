// Models that the lab did not train: downloads from the hub, and folders that a person brought.
import { isWebPage, type Hub, type HubFile } from '../data/hub/client';
import { chunksOf, type ByteSource } from '../data/sources/bytes';
import { CHUNK_BYTES, identify } from '../data/sources/hash';
import { ADAPTER_CONFIG, CONFIG, WEIGHTS, type ModelFolder } from '../model/files/folder';
import { isAdapter, listFiles, openModel } from '../model/files/open';
import { openAdapter } from '../model/files/peft';
import { type StoredFile, type StoredRecord } from './database';
import { openFile, saving, storeChunk, storeFile } from './files';
import { labelOf, models, type StoredModel } from './modelRecords';
import { uniqueName } from './names';

/** The hub's safetensors conversions of models whose main branch has only a pickle. */
const CONVERSIONS: Partial<Record<string, string>> = {
  'microsoft/codebert-base': 'refs/pr/3',
  'microsoft/codebert-base-mlm': 'refs/pr/3',
  'microsoft/graphcodebert-base': '1cef3f755e8bcb1599e4b1f5487de0adb8573f21',
  'microsoft/unixcoder-base': '558aa506226b13a7e83f66cb38c53e61b9603eac',
  'huggingface/CodeBERTa-small-v1': 'refs/pr/2',
};

export type DownloadProgress = (file: string, bytes: number, total: number) => Promise<void>;

export const storedFolder = (label: string, { files }: StoredRecord): ModelFolder => ({
  label,
  file: (name) => Promise.resolve(files[name] && openFile(files[name])),
});

const isWhole = ({ size, chunks }: StoredFile) => chunks.length * CHUNK_BYTES >= size;

/** Records of format 1 may, if a network answered with its sign-in page. */
const holdsWebPage = async (file: StoredFile) =>
  file.chunks.length === 1 && isWebPage(await openFile(file).read(0, Math.min(100, file.size)));

async function openRemote(
  hub: Hub,
  file: HubFile,
  convertible: boolean,
): Promise<ByteSource | undefined> {
  const conversion = file.path === WEIGHTS && convertible && CONVERSIONS[file.repository];
  return (
    (await hub.file(file)) ?? (conversion ? hub.open({ ...file, revision: conversion }) : undefined)
  );
}

/** An adapter names its base by commit, which may be the one that the plain name already fetched. */
async function findRecord(name: string): Promise<StoredModel> {
  const [repository, revision = 'main'] = name.split('@');
  const plain = await models.get(repository);
  if (plain?.commit === revision) return plain;
  return (await models.get(name)) ?? { name, createdAt: Date.now(), absent: [], files: {} };
}

/** Returns the name that it is listed under. */
export async function markDownload(name: string, mark: 'added' | 'servesWriter'): Promise<string> {
  const { name: id } = await findRecord(name);
  await models.update(id, (record) => ({ ...record, [mark]: true }));
  return id;
}

/**
 * `name` is `owner/name`, perhaps with `@revision`. Each file is fetched once, and resumes. All come
 * from the commit that the first did.
 */
export function hubFolder(
  hub: Hub,
  name: string,
  onProgress?: DownloadProgress,
): ModelFolder & { revision(): Promise<string | null> } {
  const [repository, revision = 'main'] = name.split('@');

  async function download(path: string): Promise<ByteSource | undefined> {
    const record = await findRecord(name);
    let file = record.files[path];
    if (file && isWhole(file) && !(await holdsWebPage(file))) return openFile(file);
    if (record.absent.includes(path)) return undefined;

    if (Object.keys(record.files).length === 0)
      record.commit = await hub.commitOf(repository, revision);
    const address = { repository, revision: record.commit ?? revision, path };
    const remote = await openRemote(
      hub,
      address,
      revision === 'main' || revision === record.commit,
    );
    if (!remote) {
      if (record.files[CONFIG] ?? record.files[ADAPTER_CONFIG])
        await models.put(record.name, { ...record, absent: [...record.absent, path] });
      return undefined;
    }

    if (file?.size !== remote.size || isWhole(file))
      record.files[path] = file = { size: remote.size, chunks: [] };
    for (const { chunks, size } = file; !isWhole(file);) {
      const start = chunks.length * CHUNK_BYTES;
      if (size > CHUNK_BYTES) await onProgress?.(path, start, size);
      const bytes = await remote.read(start, Math.min(size, start + CHUNK_BYTES));
      await saving(async () => {
        chunks.push(await storeChunk(bytes));
        await models.put(record.name, record);
      });
    }
    return openFile(file);
  }

  async function downloadAlone(path: string): Promise<ByteSource | undefined> {
    const turn = Promise.withResolvers<undefined>();
    const result = navigator.locks.request(`download/${repository}`, () => {
      turn.resolve(undefined);
      return download(path);
    });
    await hub.heeding(turn.promise, `another download of ${repository}`);
    return result;
  }

  return {
    label: name,
    file: downloadAlone,
    revision: async () =>
      (await findRecord(name)).commit ?? (name === repository ? null : revision),
  };
}

/** Checks and copies a folder, and returns the name that experiments know it by. */
export async function importModel(folder: ModelFolder): Promise<string> {
  await ((await isAdapter(folder)) ? openAdapter(folder) : openModel({ folder, base: folder }));
  return saving(async () => {
    const files: StoredRecord['files'] = {};
    for (const name of await listFiles(folder)) {
      const file = await folder.file(name);
      if (file) files[name] = await storeFile(chunksOf(file, CHUNK_BYTES));
    }
    const id = `folder:${await identify(files)}`;
    const known = await models.entries();
    if (known.some(([other]) => other === id)) return id;
    const label = uniqueName(
      folder.label,
      known.map(([, record]) => labelOf(record)),
    );
    await models.put(id, { name: folder.label, label, createdAt: Date.now(), absent: [], files });
    return id;
  });
}
