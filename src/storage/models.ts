// Models that the lab did not train: downloads from the hub, and folders that a person brought.
import type { Hub, HubFile } from '../data/hub/client';
import { chunksOf, fromBytes, type ByteSource } from '../data/sources/bytes';
import { MODEL_FILES, openModel, WEIGHT_FILES, type ModelFolder } from '../model/files/folder';
import { type StoredFile, type StoredRecord } from './database';
import { CHUNK_BYTES, identify, openFile, saving, storeChunk, storeFile } from './files';
import { models } from './modelRecords';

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

async function openRemote(hub: Hub, file: HubFile): Promise<ByteSource | undefined> {
  if (/\.(json|txt)$/.test(file.path)) {
    const bytes = await hub.whole(file);
    return bytes && fromBytes(bytes);
  }
  const conversion =
    file.path === WEIGHT_FILES[0] && file.revision === 'main' && CONVERSIONS[file.repository];
  return (
    (await hub.open(file)) ?? (conversion ? hub.open({ ...file, revision: conversion }) : undefined)
  );
}

/** `name` is `owner/name`, perhaps with `@revision`. Each file is fetched once, and resumes. */
export function hubFolder(hub: Hub, name: string, onProgress?: DownloadProgress): ModelFolder {
  const [repository, revision = 'main'] = name.split('@');
  async function download(path: string): Promise<ByteSource | undefined> {
    const record = (await models.get(name)) ?? { name, absent: [], files: {} };
    let file = record.files[path];
    if (file && isWhole(file)) return openFile(file);
    if (record.absent.includes(path)) return undefined;

    const remote = await openRemote(hub, { repository, revision, path });
    if (!remote) {
      if (record.files['config.json'])
        await models.put(name, { ...record, absent: [...record.absent, path] });
      return undefined;
    }
    if (file?.size !== remote.size) record.files[path] = file = { size: remote.size, chunks: [] };
    for (const { chunks, size } = file; !isWhole(file);) {
      const start = chunks.length * CHUNK_BYTES;
      await onProgress?.(path, start, size);
      const bytes = await remote.read(start, Math.min(size, start + CHUNK_BYTES));
      await saving(async () => {
        chunks.push(await storeChunk(bytes));
        await models.put(name, record);
      });
    }
    return openFile(file);
  }
  return {
    label: name,
    file: (path) => navigator.locks.request(`download/${name}`, () => download(path)),
  };
}

/** Checks and copies a folder, and returns the name that experiments know it by. */
export async function importModel(folder: ModelFolder): Promise<string> {
  await openModel(folder);
  return saving(async () => {
    const files: StoredRecord['files'] = {};
    for (const name of MODEL_FILES) {
      const file =
        name === WEIGHT_FILES[1] && files[WEIGHT_FILES[0]] ? undefined : await folder.file(name);
      if (file) files[name] = await storeFile(chunksOf(file, CHUNK_BYTES));
    }
    const id = `folder:${await identify(files)}`;
    await models.put(id, { name: folder.label, absent: [], files });
    return id;
  });
}
