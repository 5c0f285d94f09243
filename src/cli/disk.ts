// Shows files and folders on disk to the lab's readers.
import { openAsBlob } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describeProblem, isProblem, type Item } from '../data/rows';
import type { PathsSource } from '../data/source';
import { fromBlob } from '../data/sources/bytes';
import { readSources } from '../data/sources/read';
import { type FileNode, type FolderNode, type TreeNode } from '../data/sources/tree';
import { warn } from './progress';

const fileAt = (path: string, name: string): FileNode => ({
  name,
  open: async () => fromBlob(await openAsBlob(path)),
});

/** Links inside a folder are not followed: they may lead out of the project, or in a circle. */
function folderAt(path: string, name: string): FolderNode {
  const list = async () =>
    (await readdir(path, { withFileTypes: true })).flatMap((entry): TreeNode[] => {
      const inner = join(path, entry.name);
      if (entry.isDirectory()) return [folderAt(inner, entry.name)];
      if (entry.isSymbolicLink() && entry.name.endsWith('.py'))
        warn(`${inner}: skipped, as it is a link`);
      return entry.isFile() ? [fileAt(inner, entry.name)] : [];
    });
  return { name, list };
}

export async function nodeAt(
  path: string,
  name = path.replace(/(?<=.)[/\\]+$/, ''),
): Promise<TreeNode> {
  const stats = await stat(path).catch((cause: unknown) => {
    throw new Error(`${path}: there is no such file or folder.`, { cause });
  });
  return stats.isDirectory() ? folderAt(path, name) : fileAt(path, name);
}

/** Tells of everything that is left out, on stderr. If nothing can be read, that is the error. */
export async function* readPaths(
  source: PathsSource,
  nameOf?: (path: string) => string,
): AsyncGenerator<Item> {
  const nodes = await Promise.all(source.paths.map((path) => nodeAt(path, nameOf?.(path))));
  // The last fault waits, in case it turns out to be why nothing was read.
  let rows = 0;
  let fault = '';
  for await (const item of readSources(nodes, source)) {
    if (item.kind === 'skipped') warn(`${item.path}: skipped (${item.reason})`);
    else {
      if (fault) warn(fault);
      fault = isProblem(item) ? describeProblem(item) : '';
      if (!fault) rows++;
    }
    yield item;
  }
  if (fault && rows === 0) throw new Error(fault);
  if (fault) warn(fault);
}
