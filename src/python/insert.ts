// Puts docstrings into a file's text, with the blank lines that formatters want around them. It
// changes nothing else: not a line ending, a tab or a BOM.
import type { Node } from 'web-tree-sitter';
import { definitionsIn, parseable } from './definitions';
import { docstringOf } from './functions';
import type { Layout } from './layout';
import { bodyMargin, colonOf, isOneLiner, newlineAt, statementsOf } from './margins';
import { partsOf, type Parse } from './parser';
import { changeLiteral, literalOf, type Surroundings } from './quoting';
import { ownerOf } from './signature';
import { syntaxKey } from './syntax';

/** The value of a new docstring, or a change to the text of one that is there. */
export type Change = string | ((docstring: string) => string);

interface Edit {
  start: number;
  end: number;
  text: string;
}

const BLANK_LINES = /^(?:[ \t]*(?:\r\n?|\n))*/;
const isDefinition = (node: Node | null | undefined) => node?.type.endsWith('_definition') ?? false;

const hasOtherEncoding = (text: string) =>
  /^(.*\r?\n)?[ \t]*#.*coding[:=][ \t]*(?!utf-?8)\w/i.test(parseable(text.slice(0, 500)));

/**
 * It goes under the comments that open the file. Those that touch the first statement, after a blank
 * line, are about that statement, and stay with it.
 */
function moduleEdit(text: string, root: Node, literal: string, newline: string): Edit {
  const plain = parseable(text);
  const first = partsOf(root).at(0);
  const bom = Number(text.startsWith('\uFEFF'));
  const header = plain.slice(bom, plain.lastIndexOf('\n', first?.startIndex ?? text.length) + 1);
  const end = bom + (/^[^]*\n[ \t]*\r?\n/.exec(header)?.[0] ?? header).length;
  // Formatters allow one blank line before it, and want two after it before a definition.
  const start = end - (/(?<=\n\r?\n)(\r?\n)+$/.exec(text.slice(0, end))?.[0].length ?? 0);
  return { start, end, text: literal + newline.repeat(isDefinition(first) ? 3 : 2) };
}

/** The lone `pass` or `...` of a body. In a protocol or for a type checker, `...` has a meaning. */
function placeholderOf(text: string, definition: Node): Node | undefined {
  const [only, ...others] = statementsOf(definition);
  if (others.length > 0 || !['pass', '...'].includes(only.text)) return undefined;
  if (text.slice(colonOf(definition)?.endIndex, only.startIndex).trim()) return undefined;
  if (only.text === 'pass') return only;
  const bases = ownerOf(definition)?.childForFieldName('superclasses')?.text ?? '';
  for (let node = definition.parent; node; node = node.parent)
    if (node.childForFieldName('condition')?.text.endsWith('TYPE_CHECKING')) return undefined;
  return definition.type === 'function_definition' && /\bProtocol\b/.test(bases) ? undefined : only;
}

/** Formatters let stubs such as `def f(): ...` follow one another with no blank line, but not once they have a docstring. */
function spacingAfterStub(text: string, definition: Node, newline: string): Edit[] {
  const whole = definition.parent?.type === 'decorated_definition' ? definition.parent : definition;
  let next = whole.nextNamedSibling;
  while (next?.isExtra) next = next.nextNamedSibling;
  const rest = /^.*(?:\r\n?|\n)(?![ \t]*[\r\n])/.exec(text.slice(whole.endIndex));
  if (!rest || statementsOf(definition)[0].text !== '...' || !isDefinition(next)) return [];
  const at = whole.endIndex + rest[0].length;
  return [{ start: at, end: at, text: newline.repeat(whole.parent?.type === 'module' ? 2 : 1) }];
}

function bodyEdit(
  text: string,
  definition: Node,
  literal: string,
  { margin, newline }: Surroundings,
): Edit {
  const [statement] = statementsOf(definition);
  const start = colonOf(definition)?.endIndex ?? statement.startIndex;
  const isClass = definition.type === 'class_definition';
  if (isOneLiner(text, definition)) {
    const lines = ['', literal + (isClass ? newline : ''), ''];
    return { start, end: statement.startIndex, text: lines.join(newline + margin) };
  }
  // A comment on the header's line stays there, and a type comment must stay next to the header.
  const between = text.slice(start, statement.startIndex);
  const at = start + (/^.*(\r\n?|\n)([ \t]*# *type:.*(\r\n?|\n))*/.exec(between)?.[0].length ?? 0);
  const blank = BLANK_LINES.exec(text.slice(at, statement.startIndex))?.[0] ?? '';
  const needsBlank = isClass || isDefinition(statement);
  return {
    start: at,
    end: at + blank.length,
    text: margin + literal + newline.repeat(needsBlank ? 2 : 1),
  };
}

function editsFor(
  text: string,
  definition: Node,
  change: Change,
  replacesPlaceholder: boolean,
): Edit[] {
  const start = colonOf(definition)?.endIndex ?? 0;
  const newline = newlineAt(text, start);
  const margin = bodyMargin(parseable(text), definition);
  const around = { margin, newline, asciiOnly: hasOtherEncoding(text) };
  const existing = docstringOf(definition)?.statement;
  if (typeof change === 'function') {
    if (!existing) return [];
    const changed = changeLiteral(
      text.slice(existing.startIndex, existing.endIndex),
      around,
      change,
    );
    return [{ start: existing.startIndex, end: existing.endIndex, text: changed }];
  }
  if (existing) return [];
  const literal = literalOf(change, around);
  if (definition.type === 'module') return [moduleEdit(text, definition, literal, newline)];
  if (statementsOf(definition).length === 0)
    throw new Error(`${definition.childForFieldName('name')?.text} has no body`);
  const placeholder = replacesPlaceholder ? placeholderOf(text, definition) : undefined;
  return [
    placeholder
      ? { start, end: placeholder.endIndex, text: newline + margin + literal }
      : bodyEdit(text, definition, literal, around),
    ...spacingAfterStub(text, definition, newline),
  ];
}

const squeezed = (value: string | undefined) => value?.replace(/\s+/g, ' ').trim();

const docstringsIn = (root: Node) =>
  definitionsIn(root).map((node) => squeezed(docstringOf(node)?.value));

/** `changes` is by `Definition.index`. Throws unless the result differs by just those. */
export function insertDocstrings(
  parse: Parse,
  text: string,
  changes: ReadonlyMap<number, Change>,
  { replacesPlaceholder = false }: Pick<Layout, 'replacesPlaceholder'> = {},
): string {
  const { edits, before } = parse(parseable(text), (root) => ({
    before: docstringsIn(root),
    edits: definitionsIn(root).flatMap((node, index) => {
      const change = changes.get(index);
      return change === undefined ? [] : editsFor(text, node, change, replacesPlaceholder);
    }),
  }));
  edits.sort((a, b) => a.start - b.start);
  const result =
    edits
      .map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text)
      .join('') + text.slice(edits.at(-1)?.end ?? 0);

  const after = parse(parseable(result), docstringsIn);
  const isAsMeant = (value: string | undefined, index: number) => {
    const change = changes.get(index);
    if (typeof change === 'function')
      return (value === undefined) === (before[index] === undefined);
    return value === (before[index] ?? squeezed(change));
  };
  const keyOf = (source: string) => syntaxKey(parse, parseable(source), replacesPlaceholder);
  if (after.length !== before.length || !after.every(isAsMeant) || keyOf(result) !== keyOf(text))
    throw new Error(
      'adding the docstrings would change more than that, so the file is left as it is',
    );
  return result;
}
