// A project's Python files as text: which functions lack a docstring, and the patch that adds them.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { broken, type Problem } from '../data/rows';
import { findKind, PYTHON } from '../data/sources/kinds';
import { problemsIn, readPythonText } from '../data/sources/pythonFile';
import { type ReadOptions } from '../data/sources/read';
import { firstSight, type TreeNode } from '../data/sources/tree';
import { messageOf } from '../errors';

import { listDefinitions, type Definition } from '../python/definitions';
import { loadParser } from '../python/parser';
import { detectStyle, type Style } from '../python/styles';

export interface SourceFile {
  path: string;
  /** As it is on disk, BOM and all. */
  text: string;
  definitions: Definition[];
}

export interface Project {
  files: SourceFile[];
  problems: Problem[];
  style: Style;
}

export async function readProject(
  nodes: readonly TreeNode[],
  { exclude = [] }: Pick<ReadOptions, 'exclude'> = {},
): Promise<Project> {
  const parse = await loadParser();
  const files: SourceFile[] = [];
  const problems: Problem[] = [];
  const isNew = firstSight();
  for (const node of nodes) {
    for await (const found of findKind(node, [PYTHON], exclude)) {
      try {
        if (!('file' in found)) problems.push(found);
        else if (!PYTHON.test(found.path)) throw new Error('it is not a Python file');
        else if (isNew(found.file)) {
          const text = await readPythonText(await found.file.open(), { keepBom: true });
          const findings = listDefinitions(parse, text, found.path);
          problems.push(...problemsIn(found.path, findings));
          files.push({ path: found.path, text, definitions: findings.functions });
        }
      } catch (error) {
        problems.push(broken(found.path, messageOf(error)));
      }
    }
  }
  return {
    files,
    problems,
    style: detectStyle(
      files.flatMap(({ definitions }) => definitions.flatMap(({ docstring }) => docstring ?? [])),
    ),
  };
}

/** A unified diff, in the form that `git apply` takes. */
export function patchOf(path: string, before: string, after: string): string {
  return before === after
    ? ''
    : createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
        context: 3,
        headerOptions: FILE_HEADERS_ONLY,
      });
}
