// The indentation and the line breaks that a new docstring takes from the code around it.
import type { Node } from 'web-tree-sitter';
import { firstStatementOf } from './functions';
import { partsOf } from './parser';

/** As ruff counts one. */
const TAB_COLUMNS = 4;

/** One that opens at the left margin, and so shows one step of indentation. */
const FIRST_BLOCK =
  /^\uFEFF?(?:(?:async|def|class|if|try)\b|\)).*:[ \t]*(?:#.*)?(?:\r?\n)+([ \t]+)[^\s#]/m;

export const marginAt = (text: string, index: number): string =>
  /[ \t]*/.exec(
    text.slice(text.lastIndexOf('\n', index) + 1, index).replace(/^.*[\f\uFEFF]/, ''),
  )?.[0] ?? '';

export const newlineAt = (text: string, index: number): string =>
  /\r\n?|\n/.exec(text.slice(index))?.[0] ?? /\r\n?|\n/.exec(text)?.[0] ?? '\n';

export const colonOf = (definition: Node): Node | undefined =>
  definition.children.findLast(({ type }) => type === ':');

export const statementsOf = (definition: Node): Node[] =>
  partsOf(definition.type === 'module' ? definition : definition.childForFieldName('body'));

/** Whether the body begins on the line of the header. */
export function isOneLiner(text: string, definition: Node): boolean {
  const between = text.slice(
    colonOf(definition)?.endIndex,
    firstStatementOf(definition)?.startIndex,
  );
  return /^([ \t\f]|\\(\r\n?|\n))*$/.test(between);
}

/** `text` has no lone CR. */
export function bodyMargin(text: string, definition: Node): string {
  if (definition.type === 'module') return '';
  if (!isOneLiner(text, definition))
    return marginAt(text, firstStatementOf(definition)?.startIndex ?? definition.startIndex);
  const step = FIRST_BLOCK.exec(text)?.[1] ?? '    ';
  return marginAt(text, definition.startIndex) + step;
}

export const columnsOf = (margin: string): number =>
  margin.replaceAll('\t', ' '.repeat(TAB_COLUMNS)).length;
