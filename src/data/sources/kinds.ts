// The kinds of file that the lab reads, and which of them a folder is read for.
import { type Problem } from '../rows';
import { findFiles, isFolder, type Found, type TreeNode } from './tree';

export const PYTHON = /\.pyw?$/i;
export const TABLE = /\.((jsonl|ndjson|json|csv|tsv)(\.gz)?|parquet)$/i;
export const ZIP = /\.(zip|whl|egg)$/i;
const NOTEBOOK = /\.ipynb$/i;
export const ARCHIVE = /\.(zip|whl|egg|tar|tar\.gz|tgz)$/i;

const KINDS = { 'Python files': PYTHON, tables: TABLE, archives: ARCHIVE, notebooks: NOTEBOOK };
export const anyOf = (...patterns: RegExp[]) =>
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
