// Real before and after versions of functions, from a git repository's commits.
import { log, readBlob, readTree, type TreeEntry } from 'isomorphic-git';
import { messageOf } from '../../errors';
import { findFunctions, type PythonFunction } from '../../python/functions';
import { loadParser, type Parse } from '../../python/parser';
import { syntaxKey } from '../../python/syntax';
import { broken, type Item } from '../rows';
import { fromBytes } from './bytes';
import { gitFiles } from './gitFiles';
import { LIMITS } from './limits';
import { PYTHON, readPythonText } from './read';
import { isFolder, type FolderNode } from './tree';

type Repository = Omit<Parameters<typeof readTree>[0], 'oid'>;
type Functions = Map<string, PythonFunction[]>;

/** Python files that both trees have, with different contents. */
async function* editedFiles(
  repository: Repository,
  oids: string[],
  base = '',
): AsyncGenerator<{ path: string; oids: string[] }> {
  const [before, after] = await Promise.all(oids.map((oid) => readTree({ ...repository, oid })));
  const earlier = new Map(before.tree.map((entry): [string, TreeEntry] => [entry.path, entry]));
  for (const { path, oid, type } of after.tree) {
    const old = earlier.get(path);
    if (old?.type !== type || old.oid === oid) continue;
    if (type === 'tree') yield* editedFiles(repository, [old.oid, oid], `${base}${path}/`);
    else if (type === 'blob' && PYTHON.test(path))
      yield { path: base + path, oids: [old.oid, oid] };
  }
}

async function functionsIn(repository: Repository, parse: Parse, oid: string): Promise<Functions> {
  const { blob } = await readBlob({ ...repository, oid });
  const byName: Functions = new Map();
  for (const found of findFunctions(parse, await readPythonText(fromBytes(new Uint8Array(blob))))
    .functions) {
    if (found.errorLine !== undefined || found.code.length > LIMITS.functionCharacters) continue;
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

async function openRepository(folder: FolderNode): Promise<Repository> {
  const children = await folder.list();
  const dotGit = children.find(({ name }) => name === '.git');
  if (dotGit && !isFolder(dotGit))
    throw new Error(`${folder.name} is a linked work tree or submodule: give the main repository.`);
  if (!dotGit && !children.some(({ name }) => name === 'HEAD'))
    throw new Error(`${folder.name} is not a git repository.`);
  return { fs: gitFiles(dotGit ?? folder), gitdir: '/', cache: {} };
}

/** Newest first. Merges are left out, as their changes belong to the commits that they bring in. */
export async function* readHistory(folder: FolderNode): AsyncGenerator<Item> {
  const repository = await openRepository(folder);
  const parse = await loadParser();
  const commits = await log(repository).catch((cause: unknown) => {
    throw new Error(`${folder.name} has no history that can be read (${messageOf(cause)})`, {
      cause,
    });
  });
  const trees = new Map(commits.map(({ oid, commit }) => [oid, commit.tree]));
  // One commit's old version of a file is the next one's new version, so each is parsed once.
  const parsed = new Map<string, { oid: string; functions: Functions }>();
  for (const {
    oid: commit,
    commit: { parent, tree },
  } of commits) {
    const parentTree = parent.length === 1 ? trees.get(parent[0]) : undefined;
    if (!parentTree) continue;
    for await (const {
      path,
      oids: [oldOid, newOid],
    } of editedFiles(repository, [parentTree, tree])) {
      try {
        const kept = parsed.get(path);
        const later =
          kept?.oid === newOid ? kept.functions : await functionsIn(repository, parse, newOid);
        const earlier = await functionsIn(repository, parse, oldOid);
        parsed.set(path, { oid: oldOid, functions: earlier });
        for (const change of changes(parse, earlier, later))
          yield { kind: 'revision', project: folder.name, path, commit, ...change };
      } catch (error) {
        yield broken(`${path} at ${commit.slice(0, 10)}`, messageOf(error));
      }
    }
  }
}
