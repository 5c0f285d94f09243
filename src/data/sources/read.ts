// Reads any source that a person may bring. What cannot be read is reported, and the rest loads.
import { messageOf } from '../../errors';
import { faultOf, findFunctions, type Findings } from '../../python/functions';
import { loadParser } from '../../python/parser';
import { broken, isProblem, type Item, type Problem } from '../rows';
import { chunksOf, decodeText, gunzip, type ByteSource } from './bytes';
import { columnFault, describeColumns, possibleColumns, type ColumnMap } from './columns';
import { isExcluded, userRule } from './exclusions';
import { LIMITS, tooLarge } from './limits';
import { readDelimited, readJson, readJsonLines, type Entry } from './records';
import { SAMPLE_ROWS, TableReader } from './tableRows';
import {
  findFiles,
  firstSight,
  isFolder,
  treeOf,
  type FileNode,
  type Found,
  type TreeNode,
} from './tree';

export const PYTHON = /\.pyw?$/i;
const TABLE = /\.((jsonl|ndjson|json|csv|tsv)(\.gz)?|parquet)$/i;
const ZIP = /\.(zip|whl|egg)$/i;
const NOTEBOOK = /\.ipynb$/i;
const ARCHIVE = /\.(zip|whl|egg|tar|tar\.gz|tgz)$/i;

export interface ReadOptions {
  columns?: ColumnMap;
  /** Patterns, as in .gitignore. */
  exclude?: string[];
  /** Reads git repositories' commits, in place of their files. */
  history?: boolean;
}

interface Reading extends ReadOptions {
  isNew: (node: TreeNode) => boolean;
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

/** What could not be read in a file: each function that is left out, and the first other line. */
export function problemsIn(path: string, { functions, errorLine }: Findings): Problem[] {
  const faults = functions.flatMap((found) => faultOf(found) ?? []);
  const whole = faults.length === functions.length;
  if (errorLine !== undefined && !faults.some(({ line }) => line === errorLine))
    faults.push({ reason: 'the syntax cannot be read', line: errorLine });
  return faults.map(({ reason, line }) => ({ ...broken(path, reason, line), whole }));
}

async function* readPython(
  source: ByteSource,
  path: string,
  project: string,
): AsyncGenerator<Item> {
  const found = findFunctions(await loadParser(), await readPythonText(source));
  for (const one of found.functions) {
    const { name, line, code, docstring } = one;
    if (!faultOf(one)) yield { kind: 'function', project, path, name, line, code, docstring };
  }
  yield* problemsIn(path, found);
}

/** The columns that a Parquet reader should fetch. */
export const chooseColumns =
  (chosen: ColumnMap) =>
  (names: string[]): string[] => {
    const fault = columnFault(names, chosen);
    if (fault) throw new Error(fault);
    return possibleColumns(names, chosen);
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
    // A list, or a table by columns, is often saved under the name of JSON Lines.
    const isDocument = /^\s*(\[\s*\{|\{\s*"[^"]*"\s*:\s*(\{\s*"0"|\[\s*"def \w))/.test(
      new TextDecoder().decode(await source.read(0, Math.min(source.size, 100))),
    );
    yield* isDocument || /\.json(\.gz)?$/i.test(path)
      ? readJson(chunks, columns.isHeader)
      : readJsonLines(chunks);
  }
}

/** The batches as they come, but that the first has the opening rows whole. */
async function* withOpening(batches: AsyncIterable<Entry[]>): AsyncGenerator<Entry[]> {
  let opening: Entry[] | undefined = [];
  for await (const batch of batches) {
    if (!opening) yield batch;
    else if ((opening = opening.concat(batch)).length >= SAMPLE_ROWS) {
      yield opening;
      opening = undefined;
    }
  }
  if (opening?.length === 0) throw new Error('the file has no rows');
  if (opening) yield opening;
}

async function* readTable(
  source: ByteSource,
  path: string,
  { columns: chosen = {}, exclude = [] }: ReadOptions,
): AsyncGenerator<Item> {
  const isHeader = (names: string[]) => !columnFault(names, chosen);
  const rules = [userRule(exclude, '')];
  let reader: TableReader | undefined;
  let left = 0;
  for await (const entries of withOpening(
    readEntries(source, path, { isHeader, choose: chooseColumns(chosen) }),
  )) {
    if (!reader) {
      const opened = (reader = new TableReader(await loadParser(), path, chosen, entries));
      const readings = entries.slice(0, SAMPLE_ROWS).map((entry) => opened.readingOf(entry));
      const sound = readings.find(({ fault }) => !fault);
      // A fault that all of the opening rows share belongs to the file, and is said once.
      if (!sound) throw new Error(readings[0].fault);
      yield { kind: 'note', path, reason: `read ${describeColumns(sound.columns)}` };
    }
    for (const entry of entries) {
      const item = reader.read(entry);
      if (!isProblem(item) && item.path !== path && isExcluded(rules, item.path)) left++;
      else yield item;
    }
  }
  if (left > 0)
    yield { kind: 'skipped', path, reason: `${left} of its rows are from excluded files` };
}

const KINDS = { 'Python files': PYTHON, tables: TABLE, archives: ARCHIVE, notebooks: NOTEBOOK };
const anyOf = (...patterns: RegExp[]) =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'i');

/**
 * What `findFiles` finds of the first of these kinds that a folder has. Files of the other kinds
 * are counted.
 */
export async function* findKind(
  folder: TreeNode,
  kinds: readonly RegExp[],
  exclude?: readonly string[],
): AsyncGenerator<Found | Problem> {
  const all: (Found | Problem)[] = [];
  for await (const found of findFiles(folder, anyOf(...Object.values(KINDS)), exclude))
    all.push(found);
  if (!isFolder(folder)) return yield* all;
  const countOf = (kind: RegExp) =>
    all.filter((found) => 'file' in found && kind.test(found.path)).length;
  const wanted = kinds.find(countOf);
  yield* all.filter(({ path }) => path.endsWith('/') || (wanted ?? anyOf(...kinds)).test(path));
  const others = Object.entries(KINDS).filter(([, kind]) => kind !== wanted && countOf(kind) > 0);
  const counts = others.map(
    ([name, kind]) => `${countOf(kind)} ${countOf(kind) > 1 ? name : name.slice(0, -1)}`,
  );
  if (counts.length > 0)
    yield {
      kind: 'skipped',
      path: `${folder.name}/`,
      reason: `${counts.join(' and ')} in it, passed over`,
    };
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
    if (PYTHON.test(path)) yield* readPython(source, path, project);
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
  for (const node of nodes) {
    if (!options.history)
      yield* readNode(node, isFolder(node) ? node.name : '', { ...options, isNew });
    else if (!isFolder(node))
      throw new Error(`${node.name} is not a git repository. Give its folder.`);
    else if (isNew(node)) yield* (await import('./history')).readHistory(node, options.exclude);
  }
}
