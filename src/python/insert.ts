// Puts docstrings into a file's text, and changes nothing else: not a line ending, a tab or a BOM.
import type { Node } from 'web-tree-sitter';
import {
  describeFunction,
  docstringOf,
  faultOf,
  type Findings,
  type FoundFunction,
} from './functions';
import { partsOf, type Lines, type Parse } from './parser';
import { decoratorsOf, signatureOf, type Signature } from './signature';
import { syntaxKey } from './syntax';

export interface Definition extends FoundFunction {
  /** Its place among the file's functions. */
  index: number;
  /** Only for a function that should be given a docstring. */
  signature?: Signature;
}

/** The parser does not end a line at a lone CR, as Python does. The length stays the same. */
const parseable = (text: string) => text.replace(/\r(?!\n)/g, '\n');

function withDefinitions<Result>(
  parse: Parse,
  text: string,
  visit: (definitions: Node[], lines: Lines, root: Node) => Result,
): Result {
  return parse(parseable(text), (root, lines) =>
    visit(root.descendantsOfType('function_definition'), lines, root),
  );
}

export function listDefinitions(parse: Parse, text: string): Findings<Definition> {
  return withDefinitions(parse, text, (nodes, lines, root) => ({
    functions: nodes.map((node, index) => {
      const found = describeFunction(text, node, lines);
      // An overload's docstring belongs on the function that implements it.
      const wanted =
        found.docstring === null &&
        !faultOf(found) &&
        !decoratorsOf(node).some((name) => /\boverload$/.test(name));
      return { ...found, index, signature: wanted ? signatureOf(node) : undefined };
    }),
    errorLine: lines.errorLineOf(root),
  }));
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

function editFor(text: string, definition: Node, value: string): Edit {
  const plain = parseable(text);
  const statement = partsOf(definition.childForFieldName('body')).at(0);
  const colon = definition.children.findLast(({ type }) => type === ':');
  if (!statement || !colon)
    throw new Error(`${definition.childForFieldName('name')?.text} has no body`);
  const start = colon.endIndex;
  const between = text.slice(start, statement.startIndex);
  const newline = /\r\n?|\n/.exec(text.slice(start))?.[0] ?? /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const asciiOnly = /^(.*\r?\n)?[ \t]*#.*coding[:=][ \t]*(?!utf-?8)\w/i.test(plain.slice(0, 500));

  if (/^([ \t\f]|\\(\r\n?|\n))*$/.test(between)) {
    const outer = marginAt(plain, definition.startIndex);
    const margin =
      outer + (/:[ \t]*\r?\n([ \t]+)\S/.exec(plain)?.[1].replace(/^\t+$/, '\t') ?? '    ');
    return {
      start,
      end: statement.startIndex,
      text: ['', literalOf(value, margin, newline, asciiOnly), ''].join(newline + margin),
    };
  }
  // A comment on the header's line stays there, and a type comment must stay next to the header.
  const at = start + (/^.*(\r\n?|\n)([ \t]*# *type:.*(\r\n?|\n))*/.exec(between)?.[0].length ?? 0);
  const margin = marginAt(plain, statement.startIndex);
  return {
    start: at,
    end: at,
    text: margin + literalOf(value, margin, newline, asciiOnly) + newline,
  };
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
  );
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
