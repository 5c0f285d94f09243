// Models from the hub, in the cache that Transformers uses too. A repository's folder has the contents
// of files in blobs/, links to them in snapshots/COMMIT/, the commits of branches in refs/, and an
// empty file in .no_exist/COMMIT/ for each one that the hub lacks.
import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { copyFile, mkdir, open, readFile, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { Hub, isSmallFile } from '../data/hub/client';
import type { ByteSource } from '../data/sources/bytes';
import { CHUNK_BYTES, identify } from '../data/sources/hash';
import { ADAPTER_CONFIG, CONFIG, type ModelFolder } from '../model/files/folder';

import { openFile } from './disk';
import type { HubSettings } from './hubSettings';

async function put(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

/** Goes on from what an earlier try left. Two commands at once write the same bytes to the same places. */
async function download(
  remote: ByteSource,
  path: string,
  onProgress: (bytes: number) => void,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, constants.O_WRONLY | constants.O_CREAT);
  try {
    for (let done = (await file.stat()).size; done < remote.size;) {
      if (remote.size > CHUNK_BYTES) onProgress(done);
      const bytes = await remote.read(done, Math.min(remote.size, done + CHUNK_BYTES));
      done += (await file.write(bytes, 0, bytes.length, done)).bytesWritten;
    }
  } finally {
    await file.close();
  }
}

/** The hub names a file in git by git's hash, and a large one by its SHA-256. */
async function blobName(path: string, size: number, inGit: boolean): Promise<string> {
  const hash = inGit ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** Windows lets few users make links. */
async function linkTo(blob: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await rm(path, { force: true });
  await symlink(relative(dirname(path), blob), path).catch(() => copyFile(blob, path));
}

/** `name` is `owner/name`, perhaps with `@revision`. A branch stays at the commit that the cache has. */
export function cachedHubFolder(
  name: string,
  { endpoint, cache, token, offline }: HubSettings,
  onProgress?: (file: string, bytes: number, total: number) => void,
): ModelFolder {
  const [repository, revision = 'main'] = name.split('@');
  if (revision.split('/').includes('..')) throw new Error(`${name} names no revision.`);
  const root = join(cache, `models--${repository.replace('/', '--')}`);
  const hub = new Hub(endpoint, undefined, token);

  /** A mirror that does not tell commits has its files kept under the revision's own name. */
  async function findCommit(): Promise<string> {
    if (/^[\da-f]{40}$/.test(revision)) return revision;
    const ref = join(root, 'refs', revision);
    if (existsSync(ref)) return (await readFile(ref, 'utf8')).trim();
    if (offline || existsSync(join(root, 'snapshots', revision))) return revision;
    const commit = await hub.commitOf(repository, revision);
    if (!commit || !/^\w+$/.test(commit)) return revision;
    await put(ref, commit);
    return commit;
  }

  async function fetchInto(snapshot: string, commit: string, path: string): Promise<boolean> {
    const remote = await hub.file({ repository, revision: commit, path });
    if (!remote) return false;
    const partial = join(
      root,
      'blobs',
      `${await identify([commit, path, remote.size])}.incomplete`,
    );
    await download(remote, partial, (bytes) => onProgress?.(path, bytes, remote.size));
    try {
      const blob = join(root, 'blobs', await blobName(partial, remote.size, isSmallFile(path)));
      await rename(partial, blob);
      await linkTo(blob, join(snapshot, path));
    } catch (error) {
      // Another command may have finished the same download first.
      if (!existsSync(join(snapshot, path))) throw error;
    }
    return true;
  }

  let finding: Promise<string> | undefined;

  async function file(path: string): Promise<ByteSource | undefined> {
    const commit = await (finding ??= findCommit());
    const snapshot = join(root, 'snapshots', commit);
    const absent = join(root, '.no_exist', commit, path);
    if (existsSync(join(snapshot, path))) return openFile(join(snapshot, path));
    if (existsSync(absent)) return undefined;

    const isKnown = [CONFIG, ADAPTER_CONFIG].some((config) => existsSync(join(snapshot, config)));
    if (offline && !isKnown)
      throw new Error(`${name} is not in ${cache}, and HF_HUB_OFFLINE forbids downloading it`);
    if (offline) return undefined;
    if (await fetchInto(snapshot, commit, path)) return openFile(join(snapshot, path));
    // A cache that cannot be written to is still of use.
    if (isKnown) await put(absent, '').catch(() => undefined);
    return undefined;
  }

  return { label: offline ? `${name} (from the cache alone, by HF_HUB_OFFLINE)` : name, file };
}
