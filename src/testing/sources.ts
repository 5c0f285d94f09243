// Files and folders made in memory, for tests of the readers.
import { fromBytes } from '../data/sources/bytes';
import { readSources } from '../data/sources/read';
import { treeOf } from '../data/sources/tree';

export const SEEDED = { seed: 20_270_104, numRuns: 60 };

export const bytesOf = (content) =>
  typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content);

export const nodesOf = (files) =>
  treeOf(
    Object.entries(files).map(([name, content]) => ({
      name,
      open: async () => fromBytes(bytesOf(content)),
    })),
  );

export async function all(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

export const readWithNotes = (files, options) => all(readSources(nodesOf(files), options));

export const read = async (files, options) =>
  (await readWithNotes(files, options)).filter(({ kind }) => kind !== 'note');
