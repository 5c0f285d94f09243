// Folders, wherever they come from, and which of their files are a project's own.

import { messageOf } from '../../errors';
import { broken, type Problem } from '../rows';
import type { ByteSource } from './bytes';
import {
  isExcluded,
  outerRules,
  ruleOf,
  userRule,
  type OuterIgnore,
  type Rule,
} from './exclusions';

interface Node {
  name: string;
  /** Its real path, if it is on disk. */
  location?: string;
}

export interface FileNode extends Node {
  open(): Promise<ByteSource>;
}

export interface FolderNode extends Node {
  list(): Promise<TreeNode[]>;
  /** What git would ignore in it by lists that lie outside it, from the weakest. */
  outerIgnores?(): Promise<OuterIgnore[]>;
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

export async function textAt(children: readonly TreeNode[], path: string): Promise<string> {
  const [name, ...rest] = path.split('/');
  const node = children.find((child) => child.name === name);
  if (!node) return '';
  if (isFolder(node)) return textAt(await node.list(), rest.join('/'));
  if (rest.length > 0) return '';
  const source = await node.open();
  return new TextDecoder().decode(await source.read(0, source.size));
}

export interface Found {
  path: string;
  file: FileNode;
}

export const excluded = (path: string): Problem => ({
  kind: 'skipped',
  path,
  reason: 'excluded, or ignored by git',
});

/** `base` is the folder's path, ending in a slash. */
async function* walk(
  children: readonly TreeNode[],
  base: string,
  wanted: RegExp,
  inherited: readonly Rule[],
  user: Rule,
): AsyncGenerator<Found | Problem> {
  const lists = await Promise.all(
    ['.git/info/exclude', '.gitignore'].map((path) => textAt(children, path)),
  );
  const rules = [...inherited, ...lists.filter(Boolean).map((text) => ruleOf(base, text))];
  for (const node of children.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = base + node.name + (isFolder(node) ? '/' : '');
    if (
      isFolder(node)
        ? TOOL_FOLDERS.test(node.name)
        : !wanted.test(node.name) || node.name.startsWith('._')
    )
      continue;
    if (isExcluded([...rules, user], path)) yield excluded(path);
    else if (!isFolder(node)) yield { path, file: node };
    else {
      try {
        const inside = await node.list();
        const reason = whySkip(node.name, inside);
        if (reason) yield { kind: 'skipped', path, reason };
        else yield* walk(inside, path, wanted, rules, user);
      } catch (error) {
        yield broken(path, messageOf(error));
      }
    }
  }
}

export const folderOf = (path: string): string => path.replace(/[^/\\]*$/, '');

/**
 * The wanted files under a folder, in order of name. A file that is itself given is found whatever
 * its kind and whatever git says of it, unless `exclude` names it.
 */
export async function* findFiles(
  node: TreeNode,
  wanted: RegExp,
  exclude: readonly string[] = [],
): AsyncGenerator<Found | Problem> {
  const { name, location = name } = node;
  if (isFolder(node)) {
    const base = `${name}/`;
    const outer = outerRules(base, (await node.outerIgnores?.()) ?? []);
    yield* walk(await node.list(), base, wanted, outer, userRule(exclude, base, location));
    return;
  }
  const asWritten = /^([/\\]|\.\.|\w:)/.test(name)
    ? []
    : [userRule(exclude, /^(\.\/)*/.exec(name)?.[0] ?? '')];
  const rules = [...asWritten, userRule(exclude, folderOf(name), folderOf(location))];
  yield isExcluded(rules, name) ? excluded(name) : { path: name, file: node };
}

/** Returns a test that is true the first time it is shown a file or a folder, under whatever path. */
export function firstSight(): (node: TreeNode) => boolean {
  const seen = new Set<string>();
  return ({ location }) => location === undefined || seen.size < seen.add(location).size;
}
