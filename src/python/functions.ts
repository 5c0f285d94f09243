// Finds the functions in Python source, and separates each from its docstring.
import type { Node } from 'web-tree-sitter';
import { cleanDocstring, literalValue } from './literal';
import { firstErrorLine, partsOf, type Parse } from './parser';

export interface PythonFunction {
  /** Dotted, through the classes and functions around it. */
  name: string;
  /** Of `def`, from 1. */
  line: number;
  /** From `def` on, moved to the left margin, without the docstring. */
  code: string;
  docstring: string | null;
}

function stringValue(node: Node): string | undefined {
  if (node.type === 'string') return literalValue(node.text);
  const parts = partsOf(node);
  if (node.type === 'concatenated_string') {
    const values = parts.map(stringValue);
    return values.includes(undefined) ? undefined : values.join('');
  }
  const wraps =
    node.type === 'parenthesized_expression' ||
    (node.type === 'expression_statement' && node.childCount === 1);
  return wraps && parts.length === 1 ? stringValue(parts[0]) : undefined;
}

export function docstringOf(
  definition: Node,
): { statement: Node; value: string; alone: boolean } | undefined {
  const statements = partsOf(definition.childForFieldName('body'));
  const value = statements.length > 0 ? stringValue(statements[0]) : undefined;
  return value === undefined
    ? undefined
    : { statement: statements[0], value, alone: statements.length === 1 };
}

function dottedName(definition: Node): string {
  const names: string[] = [];
  for (let node: Node | null = definition; node; node = node.parent) {
    if (node.type === 'function_definition' || node.type === 'class_definition') {
      names.unshift(node.childForFieldName('name')?.text ?? '');
    }
  }
  return names.join('.');
}

export function describeFunction(source: string, definition: Node): PythonFunction {
  const { startIndex, endIndex, startPosition } = definition;
  const docstring = docstringOf(definition);
  let code = source.slice(startIndex, endIndex);
  if (docstring) {
    const before = source.slice(startIndex, docstring.statement.startIndex);
    const after = source.slice(docstring.statement.endIndex, endIndex);
    code = docstring.alone ? `${before}pass${after}` : before + after.replace(/^[ \t]*;?\s*/, '');
  }
  const margin =
    /^[ \t]*/.exec(source.slice(startIndex - startPosition.column, startIndex))?.[0] ?? '';
  return {
    name: dottedName(definition),
    line: startPosition.row + 1,
    code: code.replace(/\r\n?/g, '\n').replaceAll(`\n${margin}`, '\n'),
    docstring: docstring ? cleanDocstring(docstring.value) : null,
  };
}

export interface Findings {
  functions: (PythonFunction & { errorLine?: number })[];
  /** The first syntax error anywhere in the source. */
  errorLine?: number;
}

export function findFunctions(parse: Parse, text: string): Findings {
  const source = text.replace(/\r\n?/g, '\n');
  return parse(source, (root) => ({
    functions: root
      .descendantsOfType('function_definition')
      .map((node) => ({ ...describeFunction(source, node), errorLine: firstErrorLine(node) })),
    errorLine: firstErrorLine(root),
  }));
}

/** Reads a lone function, as a data set or a text box holds it: perhaps indented, perhaps broken. */
export function readSnippet(parse: Parse, text: string): PythonFunction {
  const first = findFunctions(parse, text).functions.at(0);
  return first
    ? { name: first.name, line: first.line, code: first.code, docstring: first.docstring }
    : { name: '', line: 1, code: text.trim(), docstring: null };
}
