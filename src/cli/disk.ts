// Shows files and folders on disk to the lab's readers.
import { open, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describeProblem, isLostFile, isProblem, type Item, type Problem } from '../data/rows';
import type { PathsSource } from '../data/source';
import { fromBytes, type Bytes, type ByteSource } from '../data/sources/bytes';
import { readSources } from '../data/sources/read';
import { type FileNode, type FolderNode, type TreeNode } from '../data/sources/tree';
import { outerIgnoresOf } from './gitIgnores';
import { warn } from './progress';

async function readPart(path: string, start: number, end: number): Promise<Bytes> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(end - start);
    const { bytesRead } = await file.read(bytes, 0, bytes.length, start);
    return bytesRead < bytes.length ? bytes.slice(0, bytesRead) : bytes;
  } finally {
    await file.close();
  }
}

/** A pipe can be read only once and in order, so it is read whole. */
export async function openFile(path: string): Promise<ByteSource> {
  const stats = await stat(path);
  return stats.isFile()
    ? { size: stats.size, read: (start, end) => readPart(path, start, end) }
    : fromBytes(new Uint8Array(await readFile(path)));
}

const fileAt = (location: string, name: string): FileNode => ({
  name,
  location,
  open: () => openFile(location),
});

/** Links inside a folder are not followed: they may lead out of the project, or in a circle. */
function folderAt(location: string, name: string): FolderNode {
  const list = async () =>
    (await readdir(location, { withFileTypes: true })).flatMap((entry): TreeNode[] => {
      const inner = join(location, entry.name);
      if (entry.isDirectory()) return [folderAt(inner, entry.name)];
      if (entry.isSymbolicLink() && entry.name.endsWith('.py'))
        warn(`${inner}: skipped, as it is a link`);
      return entry.isFile() ? [fileAt(inner, entry.name)] : [];
    });
  return { name, location, list, outerIgnores: () => outerIgnoresOf(location) };
}

export async function nodeAt(
  path: string,
  name = path.replace(/(?<=.)[/\\]+$/, ''),
): Promise<TreeNode> {
  const stats = await stat(path).catch((cause: unknown) => {
    throw new Error(`${path}: there is no such file or folder.`, { cause });
  });
  if (stats.isDirectory()) return folderAt(await realpath(path), name);
  return fileAt(stats.isFile() ? await realpath(path) : path, name);
}

/** On stderr. A file that could not be read makes the command fail, once it has done the rest. */
export function tellOf(problem: Problem): void {
  const { kind, path, reason } = problem;
  warn(kind === 'skipped' ? `${path}: skipped (${reason})` : describeProblem(problem));
  if (isLostFile(problem)) process.exitCode = 1;
}

/** Tells of everything that is left out. If nothing can be read, that is the error. */
export async function* readPaths(
  source: PathsSource,
  nameOf?: (path: string) => string,
): AsyncGenerator<Item> {
  const nodes = await Promise.all(source.paths.map((path) => nodeAt(path, nameOf?.(path))));
  // The last fault waits, in case it turns out to be why nothing was read.
  let rows = 0;
  let fault: Problem | undefined;
  for await (const item of readSources(nodes, source)) {
    if (isProblem(item) && item.kind !== 'broken') tellOf(item);
    else {
      if (fault) tellOf(fault);
      fault = isProblem(item) ? item : undefined;
      if (!fault) rows++;
    }
    yield item;
  }
  if (fault && rows === 0) throw new Error(describeProblem(fault));
  if (fault) tellOf(fault);
}
