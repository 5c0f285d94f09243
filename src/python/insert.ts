// Puts docstrings into a file's text, and changes nothing else: not a line ending, a tab or a BOM.
import type { Node } from 'web-tree-sitter';
import { definitionsIn, parseable } from './definitions';
import { docstringOf } from './functions';
import { partsOf, type Parse } from './parser';
import { syntaxKey } from './syntax';

function withDefinitions<Result>(
  parse: Parse,
  text: string,
  visit: (definitions: Node[]) => Result,
): Result {
  return parse(parseable(text), (root) => visit(definitionsIn(root)));
}

function literalOf(value: string, margin: string, newline: string, asciiOnly: boolean): string {
  const unsafe = asciiOnly ? /[^\n -~]/gu : /[^\n\P{C}]|[\u2028\u2029]/gu;
  const lines = value
    .replace(/\\|"(?="|$)/g, '\\$&')
    .replace(unsafe, (character) => `\\U${character.codePointAt(0)?.toString(16).padStart(8, '0')}`)
    .split('\n');
  const [first, ...rest] = lines;
  return `"""${[first, ...rest.map((line) => line && margin + line), ...(rest.length > 0 ? [margin] : [])].join(newline)}"""`;
}

const marginAt = (text: string, index: number) =>
  /[ \t]*/.exec(
    text.slice(text.lastIndexOf('\n', index) + 1, index).replace(/^.*[\f\uFEFF]/, ''),
  )?.[0] ?? '';

interface Edit {
  start: number;
  end: number;
  text: string;
}

const newlineAt = (text: string, index: number) =>
  /\r\n?|\n/.exec(text.slice(index))?.[0] ?? /\r\n?|\n/.exec(text)?.[0] ?? '\n';
const hasOtherEncoding = (text: string) =>
  /^(.*\r?\n)?[ \t]*#.*coding[:=][ \t]*(?!utf-?8)\w/i.test(parseable(text).slice(0, 500));

/**
 * It goes under the comments that open the file. Those that touch the first statement, after a blank
 * line, are about that statement, and stay with it.
 */
function moduleEdit(text: string, root: Node, value: string): Edit {
  const plain = parseable(text);
  const first = partsOf(root).at(0)?.startIndex ?? text.length;
  const bom = Number(text.startsWith('\uFEFF'));
  const header = plain.slice(bom, plain.lastIndexOf('\n', first) + 1);
  const at = bom + (/^[^]*\n[ \t]*\r?\n/.exec(header)?.[0] ?? header).length;
  const newline = newlineAt(text, at);
  // Formatters want two blank lines before a definition.
  const blankLines = /_definition$/.test(partsOf(root).at(0)?.type ?? '') ? 2 : 1;
  const literal = literalOf(value, '', newline, hasOtherEncoding(text));
  return { start: at, end: at, text: literal + newline.repeat(1 + blankLines) };
}

function editFor(text: string, definition: Node, value: string): Edit {
  if (definition.type === 'module') return moduleEdit(text, definition, value);
  const plain = parseable(text);
  const statement = partsOf(definition.childForFieldName('body')).at(0);
  const colon = definition.children.findLast(({ type }) => type === ':');
  if (!statement || !colon)
    throw new Error(`${definition.childForFieldName('name')?.text} has no body`);
  const start = colon.endIndex;
  const between = text.slice(start, statement.startIndex);
  const newline = newlineAt(text, start);
  const asciiOnly = hasOtherEncoding(text);
  // Formatters want a blank line after a class's docstring.
  const isClass = definition.type === 'class_definition';

  if (/^([ \t\f]|\\(\r\n?|\n))*$/.test(between)) {
    const outer = marginAt(plain, definition.startIndex);
    const margin =
      outer + (/:[ \t]*\r?\n([ \t]+)\S/.exec(plain)?.[1].replace(/^\t+$/, '\t') ?? '    ');
    const literal = literalOf(value, margin, newline, asciiOnly) + (isClass ? newline : '');
    return { start, end: statement.startIndex, text: ['', literal, ''].join(newline + margin) };
  }
  // A comment on the header's line stays there, and a type comment must stay next to the header.
  const at = start + (/^.*(\r\n?|\n)([ \t]*# *type:.*(\r\n?|\n))*/.exec(between)?.[0].length ?? 0);
  const margin = marginAt(plain, statement.startIndex);
  const needsBlank = isClass && !/^[ \t]*[\r\n]/.test(text.slice(at));
  const literal = literalOf(value, margin, newline, asciiOnly);
  return { start: at, end: at, text: margin + literal + newline.repeat(needsBlank ? 2 : 1) };
}

const docstringsIn = (parse: Parse, text: string) =>
  withDefinitions(parse, text, (nodes) =>
    nodes.map((node) => docstringOf(node)?.value.replace(/\s+/g, ' ').trim()),
  );

/** `docstrings` is by `Definition.index`. Throws unless the result differs by just those. */
export function insertDocstrings(
  parse: Parse,
  text: string,
  docstrings: ReadonlyMap<number, string>,
): string {
  const edits = withDefinitions(parse, text, (nodes) =>
    nodes.flatMap((node, index) => {
      const value = docstrings.get(index);
      return value === undefined || docstringOf(node) ? [] : [editFor(text, node, value)];
    }),
  ).sort((a, b) => a.start - b.start);
  const result =
    edits
      .map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text)
      .join('') + text.slice(edits.at(-1)?.end ?? 0);
  const expected = docstringsIn(parse, text).map(
    (value, index) => value ?? docstrings.get(index)?.replace(/\s+/g, ' ').trim(),
  );
  const same = JSON.stringify(docstringsIn(parse, result)) === JSON.stringify(expected);
  if (!same || syntaxKey(parse, parseable(result)) !== syntaxKey(parse, parseable(text))) {
    throw new Error(
      'adding the docstrings would change more than that, so the file is left as it is',
    );
  }
  return result;
}
