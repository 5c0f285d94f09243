// Reads any source that a person may bring. What cannot be read is reported, and the rest loads.
import { messageOf } from '../../errors';
import { findFunctions } from '../../python/functions';
import { loadParser } from '../../python/parser';
import { broken, type Item } from '../rows';
import { chunksOf, decodeText, gunzip, type ByteSource } from './bytes';
import { columnFault, matchColumns, rowReader, type ColumnMap } from './columns';
import { LIMITS, tooLarge } from './limits';
import { readDelimited, readJson, readJsonLines, type Entry } from './records';
import { isFolder, rulesOf, treeOf, walk, type FileNode, type Found, type TreeNode } from './tree';

export const PYTHON = /\.pyw?$/i;
const TABLE = /\.((jsonl|ndjson|json|csv|tsv)(\.gz)?|parquet)$/i;
const ZIP = /\.(zip|whl|egg)$/i;
const ARCHIVE = /\.(zip|whl|egg|tar|tar\.gz|tgz)$/i;

export interface ReadOptions {
  columns?: ColumnMap;
  /** Patterns, as in .gitignore. */
  exclude?: string[];
  /** Reads git repositories' commits, in place of their files. */
  history?: boolean;
  /** An archive inside another is not opened. */
  inArchive?: boolean;
}

export async function readPythonText(
  source: ByteSource,
  { keepBom = false } = {},
): Promise<string> {
  if (source.size > LIMITS.pythonFileBytes) throw tooLarge('the file', LIMITS.pythonFileBytes);
  const text = decodeText(await source.read(0, source.size), keepBom);
  if (text.includes('\0'))
    throw new Error('the file has NUL bytes: it is binary, or UTF-16 and must be saved as UTF-8');
  return text;
}

async function* readPython(
  source: ByteSource,
  path: string,
  project: string,
): AsyncGenerator<Item> {
  const found = findFunctions(await loadParser(), await readPythonText(source));
  let reported = false;
  for (const { errorLine, ...row } of found.functions) {
    reported ||= errorLine !== undefined;
    if (errorLine !== undefined) yield broken(path, `${row.name} has a syntax error`, errorLine);
    else if (row.code.length <= LIMITS.functionCharacters)
      yield { kind: 'function', project, path, ...row };
    else
      yield broken(
        path,
        `${row.name} is over the limit of ${LIMITS.functionCharacters} characters`,
        row.line,
      );
  }
  if (found.errorLine !== undefined && !reported)
    yield broken(path, 'syntax error', found.errorLine);
}

/** The columns that a Parquet reader should fetch. */
export const chooseColumns =
  (chosen: ColumnMap) =>
  (names: string[]): string[] => {
    const fault = columnFault(names, chosen);
    if (fault) throw new Error(fault);
    return Object.values(matchColumns(names, chosen));
  };

/** A table's records, in batches, whatever its columns mean. */
export async function* readEntries(
  source: ByteSource,
  path: string,
  columns: { isHeader: (names: string[]) => boolean; choose: (names: string[]) => string[] },
): AsyncGenerator<Entry[]> {
  const chunks = /\.gz$/i.test(path) ? gunzip(source) : chunksOf(source);
  if (/\.parquet$/i.test(path)) {
    const { parquetBlocks } = await import('./parquet');
    for (const block of await parquetBlocks(source, columns.choose)) yield await block.read();
  } else if (/\.[ct]sv(\.gz)?$/i.test(path)) yield* readDelimited(chunks, columns.isHeader);
  else {
    // A list is often saved under the name of JSON Lines.
    const isList = /^\s*\[\s*\{/.test(
      new TextDecoder().decode(await source.read(0, Math.min(source.size, 100))),
    );
    yield* isList || /\.json(\.gz)?$/i.test(path) ? readJson(chunks) : readJsonLines(chunks);
  }
}

async function* readTable(
  source: ByteSource,
  path: string,
  chosen: ColumnMap,
): AsyncGenerator<Item> {
  const toRow = rowReader(await loadParser(), path, chosen);
  const isHeader = (names: string[]) => !columnFault(names, chosen);
  let first = true;
  for await (const entries of readEntries(source, path, {
    isHeader,
    choose: chooseColumns(chosen),
  })) {
    if (first && entries.length > 0) {
      // A fault that all of the opening rows share belongs to the file, and is said once.
      const faults = entries
        .slice(0, 50)
        .map((entry) =>
          'fault' in entry ? entry.fault : columnFault(Object.keys(entry.fields), chosen),
        );
      if (faults.length > 1 && faults.every(Boolean)) throw new Error(faults[0]);
      first = false;
    }
    for (const entry of entries) yield toRow(entry);
  }
  if (first) throw new Error('the file has no rows');
}

/** A folder's Python files, or, if it has none, its tables, or else its archives. */
async function* readFolder(
  children: TreeNode[],
  base: string,
  project: string,
  options: ReadOptions,
): AsyncGenerator<Item> {
  for (const wanted of [PYTHON, TABLE, ...(options.inArchive ? [] : [ARCHIVE])]) {
    let any = false;
    for await (const found of walk(children, base, wanted, rulesOf(base, options.exclude ?? []))) {
      any ||= 'file' in found;
      if ('file' in found) yield* readFile(found, project, options);
      else if (wanted === PYTHON) yield found;
    }
    if (any) return;
  }
  yield broken(base, 'there are no Python files or tables in it');
}

async function archiveFiles(source: ByteSource, path: string): Promise<FileNode[]> {
  const { tarFiles, zipFiles } = await import('./archives');
  if (ZIP.test(path)) return zipFiles(source);
  const wanted = new RegExp(`${PYTHON.source}|${TABLE.source}|\\.gitignore$`, 'i');
  return tarFiles(/gz$/i.test(path) ? gunzip(source) : chunksOf(source), wanted);
}

async function* readFile(
  { path, file }: Found,
  project: string,
  options: ReadOptions,
): AsyncGenerator<Item> {
  try {
    const source = await file.open();
    if (PYTHON.test(path)) yield* readPython(source, path, project);
    else if (TABLE.test(path)) yield* readTable(source, path, options.columns ?? {});
    else if (ARCHIVE.test(path)) {
      yield* readFolder(treeOf(await archiveFiles(source, path)), `${path}/`, path, {
        ...options,
        inArchive: true,
      });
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
  for (const node of nodes) {
    if (options.history) {
      if (!isFolder(node))
        throw new Error(`${node.name} is not a git repository. Give its folder.`);
      yield* (await import('./history')).readHistory(node);
    } else if (isFolder(node))
      yield* readFolder(await node.list(), `${node.name}/`, node.name, options);
    else yield* readFile({ path: node.name, file: node }, '', options);
  }
}
