// Keeps the parts of a model's weights from one command to the next, as their browsers keep nothing.
// Only a file that is named by its commit is kept, since that can never change.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder } from './cacheFolder';

export interface Part {
  contentRange: string;
  bytes: Buffer;
}

const AT_COMMIT = /^\/(?!datasets\/)[^/]+\/[^/]+\/resolve\/[\da-f]{40}\//;

function isWhole({ contentRange, bytes }: Part): boolean {
  const range = /^bytes (\d+)-(\d+)\/\d+$/.exec(contentRange);
  return range !== null && bytes.length === Number(range[2]) - Number(range[1]) + 1;
}

/** A file holds the reply's Content-Range, a line break and its bytes. A cache that fails only means another download. */
export function cachedPart(hub: string, path: string, range: string | undefined) {
  if (!range || !AT_COMMIT.test(path)) return undefined;
  const folder = join(cacheFolder(), 'downloads');
  const file = join(folder, createHash('sha256').update(`${hub}${path} ${range}`).digest('hex'));
  return {
    async read(): Promise<Part | undefined> {
      const stored = await readFile(file).catch(() => undefined);
      if (!stored) return undefined;
      const split = stored.indexOf('\n');
      const part = {
        contentRange: stored.toString('latin1', 0, split),
        bytes: stored.subarray(split + 1),
      };
      return isWhole(part) ? part : undefined;
    },
    async write(part: Part): Promise<void> {
      if (!isWhole(part)) return;
      const temporary = `${file}.${randomUUID()}`;
      try {
        await mkdir(folder, { recursive: true });
        await writeFile(temporary, [`${part.contentRange}\n`, part.bytes]);
        await rename(temporary, file);
      } catch {
        await rm(temporary, { force: true }).catch(() => undefined);
      }
    },
  };
}
