// A project's Python files as text: which functions lack a docstring, and the patch that adds them.
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { broken, type Problem } from '../data/rows';
import { LIMITS } from '../data/sources/limits';
import { PYTHON, readPythonText, type ReadOptions } from '../data/sources/read';
import { isFolder, rulesOf, walk, type TreeNode } from '../data/sources/tree';
import { messageOf } from '../errors';
import { listDefinitions, type Definition } from '../python/insert';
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
  for (const node of nodes) {
    const base = `${node.name}/`;
    for await (const found of isFolder(node)
      ? walk(await node.list(), base, PYTHON, rulesOf(base, exclude))
      : [{ path: node.name, file: node }]) {
      try {
        if (!('file' in found)) problems.push(found);
        else if (!PYTHON.test(found.path)) throw new Error('it is not a Python file');
        else {
          const text = await readPythonText(await found.file.open(), { keepBom: true });
          const definitions = listDefinitions(parse, text);
          const long = definitions.find(({ code }) => code.length > LIMITS.functionCharacters);
          if (long)
            throw new Error(
              `${long.name} is over the limit of ${LIMITS.functionCharacters} characters`,
            );
          files.push({ path: found.path, text, definitions });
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
