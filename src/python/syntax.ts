// What code means, apart from how it is laid out: two texts with one key differ only in spacing,
// comments, docstrings, quotes, brackets that group nothing, and trailing commas.
import type { Node } from 'web-tree-sitter';
import { docstringOf } from './functions';
import { literalValue } from './literal';
import { partsOf, type Parse } from './parser';

const LAYOUT = new Set(['(', ')', ',', ';', 'string_start', 'string_end']);
const SAME_AS: Partial<Record<string, string>> = {
  expression_list: 'tuple',
  pattern_list: 'tuple_pattern',
};

const PLACEHOLDER =
  /block\((?:pass_statement\(\["pass"\]\)|expression_statement\(\["\.\.\."\]\))\)/g;

function keyOf(node: Node): string {
  const { type } = node;
  if (type === 'parenthesized_expression') return partsOf(node).map(keyOf).join('');
  const value = type === 'string' ? literalValue(node.text) : undefined;
  if (value !== undefined) return JSON.stringify(value);
  if (node.childCount === 0 || type === 'string_content') return JSON.stringify([node.text]);
  const owner = type === 'block' ? node.parent : node;
  const isBody = type === 'module' || (type === 'block' && owner?.type.endsWith('_definition'));
  const docstring = isBody && owner && docstringOf(owner);
  const children = node.children.filter(
    (child) =>
      !child.isExtra &&
      !LAYOUT.has(child.type) &&
      !(docstring && child.id === docstring.statement.id),
  );
  const prefix = type === 'string' ? /^\w*/.exec(node.text)?.[0].toLowerCase() : '';
  return `${SAME_AS[type] ?? type}${prefix}(${children.map(keyOf).join('')})`;
}

/** With `skipsPlaceholders`, a body that is only `pass` or `...` counts as empty. */
export function syntaxKey(parse: Parse, code: string, skipsPlaceholders = false): string {
  const key = parse(code, keyOf);
  return skipsPlaceholders ? key.replace(PLACEHOLDER, 'block()') : key;
}
