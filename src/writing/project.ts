// A project's Python files as text, with what its conventions say of each definition.
import { Conventions } from '../conventions/conventions';
import { parentOf, Roots, type OpenFolder, type Root } from '../conventions/roots';
import type { Rule, RuleCounts, Switches } from '../conventions/rules';
import { broken, type Problem } from '../data/rows';
import { findKind, PYTHON } from '../data/sources/kinds';
import { problemsIn, readPythonText } from '../data/sources/pythonFile';
import { firstSight, isFolder, type TreeNode } from '../data/sources/tree';
import { messageOf } from '../errors';
import { listDefinitions, type Definition } from '../python/definitions';
import { loadParser } from '../python/parser';

export interface JudgedDefinition extends Definition {
  /** The rule by which it stays without a docstring. */
  leftFor?: Rule;
}

export interface ProjectFile {
  path: string;
  /** From its project's root. */
  inRoot: string;
  /** As it is on disk, BOM and all. */
  text: string;
  definitions: JudgedDefinition[];
  conventions: Conventions;
}

export interface Project {
  files: ProjectFile[];
  problems: Problem[];
}

export interface ProjectOptions extends Switches {
  exclude?: string[];
  /** See `listDefinitions`. */
  brief?: boolean;
}

/** Where a file or a folder really lies, with forward slashes. */
const placeOf = ({ location }: TreeNode, path: string) => (location ?? path).replaceAll('\\', '/');

/** `open` shows the folders around `nodes`, for the project's settings and its other files. */
export async function readProject(
  nodes: readonly TreeNode[],
  open: OpenFolder,
  options: ProjectOptions = {},
): Promise<Project> {
  const parse = await loadParser();
  const roots = new Roots(open);
  const conventionsOf = new Map<Root, Conventions>();
  const files: ProjectFile[] = [];
  const problems: Problem[] = [];
  const isNew = firstSight();

  async function read(path: string, file: TreeNode) {
    if (isFolder(file) || !PYTHON.test(path)) throw new Error('it is not a Python file');
    const text = await readPythonText(await file.open(), { keepBom: true });
    return { text, findings: listDefinitions(parse, text, path, options.brief) };
  }

  for (const node of nodes) {
    const given = placeOf(node, node.name);
    for await (const found of findKind(node, [PYTHON], options.exclude)) {
      if (!('file' in found)) problems.push(found);
      if (!('file' in found) || !isNew(found.file)) continue;
      const { path, file } = found;
      const source = await read(path, file).catch((error: unknown) => {
        problems.push(broken(path, messageOf(error)));
      });
      if (!source) continue;
      const { text, findings } = source;
      problems.push(...problemsIn(path, findings));

      const place = placeOf(file, path);
      const root = await roots.rootOf(place, isFolder(node) ? given : (parentOf(given) ?? ''));
      const conventions = conventionsOf.get(root) ?? new Conventions(parse, root, options);
      conventionsOf.set(root, conventions);
      const inRoot = place.slice(root.path.length).replace(/^\//, '');
      conventions.add({ path: inRoot, text }, findings.classes);
      files.push({ path, inRoot, text, definitions: findings.functions, conventions });
    }
  }

  for (const { inRoot, definitions, conventions } of files) {
    for (const definition of definitions) {
      if (definition.signature)
        definition.leftFor = await conventions.ruleAgainst(inRoot, definition);
      definition.staleness = conventions.stalenessOf(inRoot, definition);
    }
  }
  return { files, problems };
}

export function countLeftAlone(definitions: readonly JudgedDefinition[]): RuleCounts {
  const counts: RuleCounts = {};
  for (const { leftFor } of definitions) if (leftFor) counts[leftFor] = (counts[leftFor] ?? 0) + 1;
  return counts;
}
