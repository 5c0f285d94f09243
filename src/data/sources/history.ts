// Real before and after versions of functions, from a git repository's commits.
import { log, readBlob } from 'isomorphic-git';
import { messageOf } from '../../errors';
import { faultOf, findFunctions, type PythonFunction } from '../../python/functions';
import { loadParser, type Parse } from '../../python/parser';
import { syntaxKey } from '../../python/syntax';
import { broken, type Item } from '../rows';
import { fromBytes } from './bytes';
import { isExcluded, userRule } from './exclusions';
import { editedFiles, type Repository } from './gitEdits';
import { gitFiles } from './gitFiles';
import { readPythonText } from './pythonFile';
import { isFolder, textAt, type FolderNode } from './tree';

type Functions = Map<string, PythonFunction[]>;

async function functionsIn(repository: Repository, parse: Parse, oid: string): Promise<Functions> {
  const { blob } = await readBlob({ ...repository, oid });
  const byName: Functions = new Map();
  for (const found of findFunctions(parse, await readPythonText(fromBytes(new Uint8Array(blob))))
    .functions) {
    if (faultOf(found)) continue;
    byName.set(found.name, [...(byName.get(found.name) ?? []), found]);
  }
  return byName;
}

function* changes(
  parse: Parse,
  earlier: Functions,
  later: Functions,
): Generator<{ name: string; before: string; after: string }> {
  for (const [name, versions] of later) {
    // Namesakes, such as a property's getter and setter, can be matched only by their order.
    const olds = earlier.get(name);
    if (olds?.length !== versions.length) continue;
    for (const [index, { code: after }] of versions.entries()) {
      const before = olds[index].code;
      if (before !== after && syntaxKey(parse, before) !== syntaxKey(parse, after))
        yield { name, before, after };
    }
  }
}

/** What a repository's configuration may declare, and what can be done about it. */
const UNSUPPORTED: [RegExp, string][] = [
  [
    /^\s*objectformat\s*=\s*sha256/im,
    'names its objects by SHA-256, and the lab reads only SHA-1 repositories.',
  ],
  [
    /^\s*refstorage\s*=\s*reftable/im,
    'keeps its branches in a reftable. Give a copy made by `git clone --ref-format=files`.',
  ],
  [
    /^\s*(partialclone\w*\s*=|promisor\s*=\s*true)/im,
    'is a partial clone, which lacks the old versions of files. Clone it without --filter.',
  ],
];

async function openRepository(folder: FolderNode): Promise<Repository> {
  const children = await folder.list();
  const dotGit = children.find(({ name }) => name === '.git');
  if (dotGit && !isFolder(dotGit))
    throw new Error(`${folder.name} is a linked work tree or submodule: give the main repository.`);
  if (!dotGit && !children.some(({ name }) => name === 'HEAD'))
    throw new Error(`${folder.name} is not a git repository.`);
  const config = await textAt(await (dotGit ?? folder).list(), 'config');
  const unsupported = UNSUPPORTED.find(([sign]) => sign.test(config));
  if (unsupported) throw new Error(`${folder.name} ${unsupported[1]}`);
  return { fs: gitFiles(dotGit ?? folder), gitdir: '/', cache: {} };
}

/** Newest first. Merges are left out, as their changes belong to the commits that they bring in. */
export async function* readHistory(
  folder: FolderNode,
  exclude: readonly string[] = [],
): AsyncGenerator<Item> {
  const repository = await openRepository(folder);
  const parse = await loadParser();
  const commits = await log(repository).catch((cause: unknown) => {
    throw new Error(`${folder.name} has no history that can be read (${messageOf(cause)})`, {
      cause,
    });
  });
  if (commits.length === 1)
    throw new Error(
      `${folder.name} has only one commit. If it is a shallow clone, run \`git fetch --unshallow\` in it.`,
    );
  const rules = [userRule(exclude, '', folder.location ?? folder.name)];
  const trees = new Map(commits.map(({ oid, commit }) => [oid, commit.tree]));
  // One commit's old version of a file is the next one's new version, so each is parsed once.
  const parsed = new Map<string, { oid: string; functions: Functions }>();
  for (const {
    oid: commit,
    commit: { parent, tree, message, author },
  } of commits) {
    const parentTree = parent.length === 1 ? trees.get(parent[0]) : undefined;
    if (!parentTree) continue;
    const about = { message: message.split('\n', 1)[0], time: 1000 * author.timestamp };
    for (const [old, { path, oid: newOid }] of await editedFiles(repository, [parentTree, tree])) {
      if (isExcluded(rules, path)) continue;
      try {
        const kept = parsed.get(path);
        const later =
          kept?.oid === newOid ? kept.functions : await functionsIn(repository, parse, newOid);
        const earlier = await functionsIn(repository, parse, old.oid);
        parsed.set(old.path, { oid: old.oid, functions: earlier });
        for (const change of changes(parse, earlier, later))
          yield { kind: 'revision', project: folder.name, path, commit, about, ...change };
      } catch (error) {
        yield broken(`${path} at ${commit.slice(0, 10)}`, messageOf(error));
      }
    }
  }
}
