// Folders, wherever they come from, and which of their files are a project's own.
import ignore, { type Ignore } from 'ignore';
import { messageOf } from '../../errors';
import { broken, type Problem } from '../rows';
import type { ByteSource } from './bytes';

export interface FileNode {
  name: string;
  open(): Promise<ByteSource>;
}

export interface FolderNode {
  name: string;
  list(): Promise<TreeNode[]>;
}

export type TreeNode = FileNode | FolderNode;

export const isFolder = (node: TreeNode): node is FolderNode => 'list' in node;

/** Makes folders out of files whose names are paths, as a picker or an archive gives them. */
export function treeOf(files: readonly FileNode[]): TreeNode[] {
  const folders = new Map<string, FileNode[]>();
  const nodes: TreeNode[] = [];
  for (const file of files) {
    const [name, ...rest] = file.name.split(/[/\\]/).filter((part) => part && part !== '.');
    if (rest.length === 0) {
      nodes.push({ ...file, name });
      continue;
    }
    const inside = folders.get(name) ?? [];
    if (inside.push({ ...file, name: rest.join('/') }) > 1) continue;
    folders.set(name, inside);
    nodes.push({ name, list: () => Promise.resolve(treeOf(inside)) });
  }
  return nodes;
}

const TOOL_FOLDERS =
  /^(\.(git|hg|svn|tox|nox|eggs|\w+_cache|ipynb_checkpoints)|__pycache__|__MACOSX|node_modules|.*\.(egg|dist)-info)$/;

function whySkip(name: string, children: readonly TreeNode[]): string | undefined {
  const has = (child: string) => children.some((node) => node.name === child);
  if (has('pyvenv.cfg') || has('conda-meta') || ['site-packages', '.venv'].includes(name))
    return 'a virtual environment';
  // A package of the project's own may well be called build.
  return ['build', '_build', 'dist'].includes(name) && !has('__init__.py')
    ? 'build output'
    : undefined;
}

interface Rules {
  /** Where the .gitignore lies. */
  base: string;
  patterns: Ignore;
}

export function rulesOf(base: string, patterns: string | string[]): Rules[] {
  return [
    { base, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns) },
  ];
}

function isIgnored(rules: readonly Rules[], path: string): boolean {
  for (const { base, patterns } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

export interface Found {
  path: string;
  file: FileNode;
}

/** The wanted files under a folder, in order of name. `base` is its path, ending in a slash. */
export async function* walk(
  children: readonly TreeNode[],
  base: string,
  wanted: RegExp,
  inherited: readonly Rules[] = [],
): AsyncGenerator<Found | Problem> {
  const rules = [...inherited];
  const own = children.find(({ name }) => name === '.gitignore');
  if (own && !isFolder(own)) {
    const source = await own.open();
    const text = new TextDecoder().decode(await source.read(0, source.size));
    rules.push(...rulesOf(base, text));
  }
  for (const node of children.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = base + node.name + (isFolder(node) ? '/' : '');
    if (
      isFolder(node)
        ? TOOL_FOLDERS.test(node.name)
        : !wanted.test(node.name) || node.name.startsWith('._')
    )
      continue;
    if (isIgnored(rules, path))
      yield { kind: 'skipped', path, reason: 'excluded, or listed in .gitignore' };
    else if (!isFolder(node)) yield { path, file: node };
    else {
      try {
        const inside = await node.list();
        const reason = whySkip(node.name, inside);
        if (reason) yield { kind: 'skipped', path, reason };
        else yield* walk(inside, path, wanted, rules);
      } catch (error) {
        yield broken(path, messageOf(error));
      }
    }
  }
}
