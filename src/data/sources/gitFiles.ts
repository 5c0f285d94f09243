// Shows a repository's folder to isomorphic-git as a read-only file system.
import { Buffer } from 'buffer';
import type { PromiseFsClient } from 'isomorphic-git';
import { isFolder, type FolderNode, type TreeNode } from './tree';

// isomorphic-git counts on Node's global, in browsers too.
(globalThis as { Buffer?: unknown }).Buffer ??= Buffer;

const missing = (path: string) =>
  Object.assign(new Error(`${path} is missing`), { code: 'ENOENT' });

export function gitFiles(root: FolderNode): PromiseFsClient {
  const listings = new Map<FolderNode, Promise<Map<string, TreeNode>>>();
  function list(folder: FolderNode): Promise<Map<string, TreeNode>> {
    const listing =
      listings.get(folder) ??
      folder.list().then((nodes) => new Map(nodes.map((node) => [node.name, node])));
    listings.set(folder, listing);
    return listing;
  }
  async function find(path = ''): Promise<TreeNode> {
    let node: TreeNode | undefined = root;
    for (const name of path.split('/').filter(Boolean)) {
      node = isFolder(node) ? (await list(node)).get(name) : undefined;
      if (!node) throw missing(path);
    }
    return node;
  }
  async function stat(path: string) {
    const folder = isFolder(await find(path));
    return { isDirectory: () => folder, isFile: () => !folder, isSymbolicLink: () => false };
  }
  const refuse = () => Promise.reject(new Error('The repository is only ever read.'));
  return {
    promises: {
      async readFile(path: string, options?: string | { encoding?: string }) {
        const node = await find(path);
        if (isFolder(node)) throw missing(path);
        const source = await node.open();
        const bytes = await source.read(0, source.size);
        return (typeof options === 'string' ? options : options?.encoding)
          ? new TextDecoder().decode(bytes)
          : bytes;
      },
      async readdir(path: string) {
        const node = await find(path);
        if (!isFolder(node)) throw missing(path);
        return [...(await list(node)).keys()];
      },
      stat,
      lstat: stat,
      ...{
        writeFile: refuse,
        unlink: refuse,
        mkdir: refuse,
        rmdir: refuse,
        readlink: refuse,
        symlink: refuse,
      },
    },
  };
}
