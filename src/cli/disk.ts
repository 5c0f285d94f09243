// Shows files and folders on disk to the lab's readers.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { describeProblem, isLostFile, isProblem, type Item, type Problem } from '../data/rows';
import type { PathsSource } from '../data/source';
import { fromBytes, type Bytes, type ByteSource } from '../data/sources/bytes';
import { TABLE } from '../data/sources/kinds';
import { splitNamed } from '../data/sources/splitNames';
import { type FileNode, type FolderNode, type TreeNode } from '../data/sources/tree';
import { outerIgnoresOf } from './gitIgnores';
import { warn } from './progress';

/** Not through Node's thread pool, where a project's many small files each wait their turn. */
function readPart(path: string, start: number, end: number): Bytes {
  const file = openSync(path, 'r');
  try {
    const bytes = new Uint8Array(end - start);
    const bytesRead = readSync(file, bytes, 0, bytes.length, start);
    return bytesRead < bytes.length ? bytes.slice(0, bytesRead) : bytes;
  } finally {
    closeSync(file);
  }
}

/** A pipe can be read only once and in order, so it is read whole. */
export async function openFile(path: string): Promise<ByteSource> {
  const stats = statSync(path);
  return stats.isFile()
    ? {
        size: stats.size,
        read: (start, end) => new Promise((done) => done(readPart(path, start, end))),
      }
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

/**
 * Names rows from the last part of each path, so they hash the same wherever they lie. A table also
 * keeps a folder that names its split.
 */
export function shortNames(paths: readonly string[]): (path: string) => string {
  const folders = new Set(paths.map((path) => dirname(resolve(path))));
  return (path) => {
    const folder = basename(dirname(resolve(path)));
    const name = basename(resolve(path));
    return folders.size > 1 && TABLE.test(name) && splitNamed(folder) ? `${folder}/${name}` : name;
  };
}

/** Tells of everything that is left out. If nothing can be read, that is the error. */
export async function* readPaths(
  source: PathsSource,
  nameOf?: (path: string) => string,
): AsyncGenerator<Item> {
  // The readers of tables and archives take long to load, and `check` has no use for them.
  const { readSources } = await import('../data/sources/read');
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
