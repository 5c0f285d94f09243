// The code of a table's row: all of it, less only the docstring that it is paired with.
import type { Node } from 'web-tree-sitter';
import { docstringOf, withoutDocstring, type PythonFunction } from './functions';
import { cleanDocstring } from './literal';
import { partsOf, type Parse } from './parser';

const DEFINITIONS = ['function_definition', 'class_definition'];

const nameOf = (definition?: Node) => definition?.childForFieldName('name')?.text ?? '';
const openingOf = (docstring: string) => docstring.replace(/[^\p{L}\p{N}]/gu, '').slice(0, 40);

/** The definition that a row is about, where its other columns or its shape tell. */
function subjectOf(root: Node, told: { name: string; docstring: string }): Node | undefined {
  const all = root.descendantsOfType(DEFINITIONS);
  const outermost = all.filter(
    (node) =>
      !all.some((other) => other.startIndex < node.startIndex && node.endIndex <= other.endIndex),
  );
  const opening = openingOf(told.docstring);
  const holdsDocstring = (node: Node) =>
    opening !== '' && openingOf(docstringOf(node)?.value ?? '').startsWith(opening);
  return (
    [...all, root].find(holdsDocstring) ??
    [...outermost, ...all].find((node) => nameOf(node) === told.name.split('.').at(-1)) ??
    (outermost.length === 1 ? outermost[0] : undefined) ??
    (told.docstring ? undefined : [root, ...outermost].find((node) => docstringOf(node)))
  );
}

/** In a row of tokens, nothing parts the docstring from the statement after it. */
function runOnDocstring(subject: Node): { start: number; end: number; value: string } | undefined {
  const body = partsOf(subject.childForFieldName('body')).at(0);
  const found = body && /^(\s*)[ru]?("""|''')([^]*?)\2\s+(?=[\w([])/i.exec(body.text);
  return found
    ? {
        start: body.startIndex + found[1].length,
        end: body.startIndex + found[0].length,
        value: found[3],
      }
    : undefined;
}

export function readRowCode(
  parse: Parse,
  text: string,
  told: { name: string; docstring: string },
): Omit<PythonFunction, 'line'> {
  return parse(text, (root) => {
    const subject = subjectOf(root, told);
    const own = subject && docstringOf(subject);
    const runOn = subject && !own ? runOnDocstring(subject) : undefined;
    const code = runOn
      ? text.slice(0, runOn.start) + text.slice(runOn.end)
      : withoutDocstring(text, own, 0, text.length);
    const margin = /^(?:[ \t]*\n)*([ \t]*)/.exec(code)?.[1] ?? '';
    const value = (own ?? runOn)?.value;
    return {
      name: nameOf(subject),
      code: code.replaceAll(`\n${margin}`, '\n').trim(),
      docstring: value === undefined ? null : cleanDocstring(value),
    };
  });
}
