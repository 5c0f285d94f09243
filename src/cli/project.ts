// Reads the Python files that `suggest` or `check` is given.
import { RULE_NAMES } from '../conventions/rules';
import { describeProblem } from '../data/rows';
import { isFolder } from '../data/sources/tree';
import { loadParser } from '../python/parser';
import { readProject, type ProjectFile, type ProjectOptions } from '../writing/project';
import { nodeAt, tellOf } from './disk';
import { changedSince } from './since';

export interface ScopeOptions extends ProjectOptions {
  since?: string;
  all?: boolean;
}

async function openFolder(path: string) {
  const node = await nodeAt(`${path}/`, 'root').catch(() => undefined);
  return node && isFolder(node) ? node : undefined;
}

export async function filesInScope(paths: string[], options: ScopeOptions): Promise<ProjectFile[]> {
  const { since, all } = options;
  const { files, problems } = await readProject(
    await Promise.all(paths.map((path) => nodeAt(path))),
    openFolder,
    all ? { ...options, document: RULE_NAMES, skip: [] } : options,
  );
  const fault = problems.find(({ kind }) => kind === 'broken');
  // A hook is given the files that changed, and all of them may be excluded.
  const areExcluded = problems.length > 0 && problems.every(({ path }) => paths.includes(path));
  if (files.length === 0 && (fault || !areExcluded))
    throw new Error(
      fault ? describeProblem(fault) : `${paths.join(', ')}: there are no Python files in it.`,
    );
  problems.forEach(tellOf);
  return since === undefined ? files : changedSince(await loadParser(), files, since);
}

/** As a person would type it: without the `./` that a walk from `.` gives. */
export const shownPath = (path: string): string => path.replace(/^(\.\/)+/, '');
