// Reads any source that a person may bring. What cannot be read is reported, and the rest loads.
import { messageOf } from '../../errors';
import type { Language } from '../languages';
import { broken, type Item } from '../rows';
import { chunksOf, gunzip, type ByteSource } from './bytes';
import { type ColumnMap } from './columns';
import {
  firstSight,
  folderOf,
  isFolder,
  treeOf,
  type FileNode,
  type Found,
  type TreeNode,
} from './tree';

import { anyOf, ARCHIVE, findKind, PYTHON, TABLE, ZIP } from './kinds';
import { readPython } from './pythonFile';
import { readTable } from './table';

export interface ReadOptions {
  columns?: ColumnMap;
  /** Patterns, as in .gitignore. */
  exclude?: string[];
  /** Reads git repositories' commits, in place of their files. */
  history?: boolean;
  /** Reads each function of a Python file with what lies around it, and classes and modules too. */
  context?: boolean;
  /** Of a table's rows that do not say. */
  language?: Language;
}

export interface Reading extends ReadOptions {
  /** The one folder that all the sources are or lie in, whose name therefore marks no split. */
  home?: string;
  isNew: (node: TreeNode) => boolean;
  /** An archive inside another is not opened. */
  inArchive?: boolean;
}

/** A file, or a folder's Python files, or, if it has none, its tables, or else its archives. */
async function* readNode(node: TreeNode, project: string, options: Reading): AsyncGenerator<Item> {
  const kinds = [PYTHON, TABLE, ...(options.inArchive ? [] : [ARCHIVE])];
  let any = !isFolder(node);
  for await (const found of findKind(node, kinds, options.exclude)) {
    any ||= 'file' in found;
    if (!('file' in found)) yield found;
    else if (options.isNew(found.file)) yield* readFile(found, project, options);
  }
  if (!any) yield broken(`${node.name}/`, 'there are no Python files or tables in it');
}

async function archiveFiles(source: ByteSource, path: string): Promise<FileNode[]> {
  const { tarFiles, zipFiles } = await import('./archives');
  if (ZIP.test(path)) return zipFiles(source);
  const wanted = anyOf(PYTHON, TABLE, /\.gitignore$/);
  return tarFiles(/gz$/i.test(path) ? gunzip(source) : chunksOf(source), wanted);
}

async function* readFile(
  { path, file }: Found,
  project: string,
  options: Reading,
): AsyncGenerator<Item> {
  try {
    const source = await file.open();
    if (PYTHON.test(path)) yield* readPython(source, path, project, options.context);
    else if (TABLE.test(path)) yield* readTable(source, path, options);
    else if (ARCHIVE.test(path)) {
      const inside = treeOf(await archiveFiles(source, path));
      const folder = { name: path, location: file.location, list: () => Promise.resolve(inside) };
      yield* readNode(folder, path, { ...options, inArchive: true });
    } else
      yield broken(
        path,
        'not a kind of file that the lab reads: .py, .jsonl, .json, .csv, .tsv, .parquet, .zip, .whl or .tar.gz',
      );
  } catch (error) {
    yield broken(path, messageOf(error));
  }
}

/** Each folder or archive given is a project. A node's name begins the paths of its rows. */
export async function* readSources(
  nodes: readonly TreeNode[],
  options: ReadOptions = {},
): AsyncGenerator<Item> {
  const isNew = firstSight();
  const folders = new Set(
    nodes.map((node) => (isFolder(node) ? `${node.name}/` : folderOf(node.name))),
  );
  const home = folders.size === 1 ? [...folders][0] : undefined;
  for (const node of nodes) {
    if (!options.history)
      yield* readNode(node, isFolder(node) ? node.name : '', { ...options, isNew, home });
    else if (!isFolder(node))
      throw new Error(`${node.name} is not a git repository. Give its folder.`);
    else if (isNew(node)) yield* (await import('./history')).readHistory(node, options.exclude);
  }
}
