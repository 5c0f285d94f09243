// Finds the project that a file belongs to: its root, its settings, and its other files.
import { isFolder, findFiles, textAt, type FolderNode, type TreeNode } from '../data/sources/tree';
import { PYTHON } from '../data/sources/kinds';
import { readPythonText } from '../data/sources/pythonFile';
import { messageOf } from '../errors';
import { CONFIG_FILES, readTools, type Table } from './configFiles';
import { settingsFrom, TOOLS, type Settings } from './settings';

/** Opens any folder by its path, on disk or among the files that a page was given. Paths have forward slashes. */
export type OpenFolder = (path: string) => Promise<FolderNode | undefined>;

export interface Source {
  /** From the root. */
  path: string;
  text: string;
}

export interface Root {
  path: string;
  /** Whether settings or a repository mark it. If not, it is only a package or a folder that was given. */
  isMarked: boolean;
  settings: Settings;
  /** The root, or a folder above it in the same repository. Paths in the settings start there. */
  settingsFolder: string;
  /** Reads all its Python files that can be read. */
  sources(): Promise<Source[]>;
}

const MARKS = [...CONFIG_FILES, 'setup.py', '.git'];

export const parentOf = (path: string): string | undefined =>
  path.includes('/') ? path.replace(/\/[^/]*$/, '') : undefined;

function once<Value>(make: (key: string) => Promise<Value>): (key: string) => Promise<Value> {
  const made = new Map<string, Promise<Value>>();
  return (key) => {
    const value = made.get(key) ?? make(key);
    made.set(key, value);
    return value;
  };
}

/** Opens the folders under some that are at hand. */
export const foldersUnder =
  (tree: readonly TreeNode[]): OpenFolder =>
  async (path) => {
    let folder: FolderNode | undefined;
    for (const name of path.split('/')) {
      const children = folder ? await folder.list() : tree;
      folder = children.filter(isFolder).find((child) => child.name === name);
      if (!folder) return undefined;
    }
    return folder;
  };

async function sourcesIn(folder: FolderNode | undefined): Promise<Source[]> {
  const sources: Source[] = [];
  if (!folder) return sources;
  for await (const found of findFiles(folder, PYTHON)) {
    // A file that was not asked for is no reason to fail.
    const text =
      'file' in found &&
      (await found.file
        .open()
        .then(readPythonText)
        .catch(() => ''));
    if (text) sources.push({ path: found.path.slice(folder.name.length + 1), text });
  }
  return sources;
}

export class Roots {
  private readonly childrenOf = once(async (path) => {
    const folder = await this.open(path);
    return (await folder?.list().catch(() => undefined)) ?? [];
  });

  /** Of the nearest folder with settings for a linter or the lab, up to the repository's root. */
  private readonly toolsFor = once(async (path): Promise<{ folder: string; tools: Table }> => {
    const children = await this.childrenOf(path);
    const tools = await readTools(path, (name) => textAt(children, name));
    const parent = parentOf(path);
    const isSilent = !TOOLS.some((tool) => tool in tools);
    return isSilent && parent !== undefined && !(await this.has(path, ['.git']))
      ? this.toolsFor(parent)
      : { folder: path, tools };
  });

  private readonly rootAt = once(async (path): Promise<Root> => {
    const { folder, tools } = await this.toolsFor(path);
    const isMarked = await this.has(path, MARKS);
    // Any other folder may be a home folder, whose files have nothing to do with each other.
    const isProject = isMarked || (await this.has(path, ['__init__.py']));
    const sources = async () => sourcesIn(isProject ? await this.open(path) : undefined);
    try {
      return { path, isMarked, settings: settingsFrom(tools), settingsFolder: folder, sources };
    } catch (cause) {
      throw new Error(`The settings of ${folder} are wrong: ${messageOf(cause)}.`, { cause });
    }
  });

  constructor(private readonly open: OpenFolder) {}

  private async has(folder: string, names: readonly string[]): Promise<boolean> {
    return (await this.childrenOf(folder)).some(({ name }) => names.includes(name));
  }

  /** `given` is the folder that was named, or that of a file that was. */
  async rootOf(file: string, given: string): Promise<Root> {
    for (let folder = parentOf(file); folder !== undefined; folder = parentOf(folder))
      if (await this.has(folder, MARKS)) return this.rootAt(folder);
    let top = given;
    for (
      let folder = parentOf(top);
      folder && (await this.has(folder, ['__init__.py']));
      folder = parentOf(folder)
    )
      top = folder;
    return this.rootAt(top);
  }
}
