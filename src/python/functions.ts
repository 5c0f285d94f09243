// Finds the functions in Python source, and separates each from its docstring.
import type { Node } from 'web-tree-sitter';
import { FUNCTION_CHARACTERS } from './limits';
import { cleanDocstring, literalValue } from './literal';
import { partsOf, type Lines, type Parse } from './parser';

export interface PythonFunction {
  /** Dotted, through the classes and functions around it. */
  name: string;
  /** Of `def`, from 1. */
  line: number;
  /** See `functionCode`. */
  code: string;
  docstring: string | null;
}

/** What a model is shown of a function, a class or a module. */
export interface Subject {
  /** Only of a table's row that is not in Python. */
  language?: string;
  /** Of a class or a module, an outline. */
  code: string;
  /** Lines that go before the code, where they are known. See `contextOf`. */
  context?: string;
  /** Documented functions of its project, best first, for a model that reads those. */
  examples?: (Subject & { summary: string })[];
  /** Absent for a function. */
  scope?: 'class' | 'module';
}

function stringValue(node: Node): string | undefined {
  if (node.type === 'string') return literalValue(node.text);
  if (!/^(concatenated_string|parenthesized_expression|expression_statement)$/.test(node.type))
    return undefined;
  const parts = partsOf(node);
  if (node.type === 'concatenated_string') {
    const values = parts.map(stringValue);
    return values.includes(undefined) ? undefined : values.join('');
  }
  const wraps = node.type === 'parenthesized_expression' || node.childCount === 1;
  return wraps && parts.length === 1 ? stringValue(parts[0]) : undefined;
}

interface Docstring {
  statement: Node;
  value: string;
}

/** Comments may stand anywhere. */
function pastComments(node: Node | null | undefined): Node | undefined {
  while (node?.isExtra) node = node.nextNamedSibling;
  return node ?? undefined;
}

/** Much faster than listing them all. */
export function firstStatementOf(definition: Node): Node | undefined {
  const body = definition.type === 'module' ? definition : definition.childForFieldName('body');
  return pastComments(body?.firstNamedChild);
}

/** Of a function, a class or a module. */
export function docstringOf(definition: Node): Docstring | undefined {
  const statement = firstStatementOf(definition);
  const value = statement && stringValue(statement);
  return statement && value !== undefined ? { statement, value } : undefined;
}

export function dottedName(definition: Node): string {
  const names: string[] = [];
  for (let node: Node | null = definition; node; node = node.parent) {
    if (node.type === 'function_definition' || node.type === 'class_definition') {
      names.unshift(node.childForFieldName('name')?.text ?? '');
    }
  }
  return names.join('.');
}

export function withoutDocstring(
  source: string,
  docstring: Docstring | undefined,
  start: number,
  end: number,
): string {
  if (!docstring) return source.slice(start, end);
  const before = source.slice(start, docstring.statement.startIndex);
  const after = source.slice(docstring.statement.endIndex, end);
  const isAlone = !pastComments(docstring.statement.nextNamedSibling);
  return isAlone ? `${before}pass${after}` : before + after.replace(/^[ \t]*;?\s*/, '');
}

export interface FoundFunction extends PythonFunction {
  /** Of the first thing in it that could not be read. */
  errorLine?: number;
}

/** From `def` on, moved to the left margin, without the docstring. */
export function functionCode(
  source: string,
  definition: Node,
  docstring = docstringOf(definition),
): string {
  const { startIndex, endIndex, startPosition } = definition;
  const code = withoutDocstring(source, docstring, startIndex, endIndex);
  const margin =
    /^[ \t]*/.exec(source.slice(startIndex - startPosition.column, startIndex))?.[0] ?? '';
  return code.replace(/\r\n?/g, '\n').replaceAll(`\n${margin}`, '\n');
}

export function describeFunction(source: string, definition: Node, lines: Lines): FoundFunction {
  const docstring = docstringOf(definition);
  return {
    name: dottedName(definition),
    line: lines.lineOf(definition),
    code: functionCode(source, definition, docstring),
    docstring: docstring ? cleanDocstring(docstring.value) : null,
    errorLine: lines.errorLineOf(definition),
  };
}

export interface Findings<Found = FoundFunction> {
  functions: Found[];
  /** The first syntax error anywhere in the source. */
  errorLine?: number;
}

export function findFunctions(parse: Parse, text: string): Findings {
  const source = text.replace(/\r\n?/g, '\n');
  return parse(source, (root, lines) => ({
    functions: root
      .descendantsOfType('function_definition')
      .map((node) => describeFunction(source, node, lines)),
    errorLine: lines.errorLineOf(root),
  }));
}

/** Reads a lone function, as a text box holds it: perhaps indented, perhaps broken. */
export function readSnippet(parse: Parse, text: string): PythonFunction {
  const first = findFunctions(parse, text).functions.at(0);
  return first
    ? { name: first.name, line: first.line, code: first.code, docstring: first.docstring }
    : { name: '', line: 1, code: text.trim(), docstring: null };
}

/** Why a function is left out, if it is, and the line that shows it. */
export function faultOf({
  name,
  code,
  line,
  errorLine,
}: FoundFunction): { reason: string; line: number } | undefined {
  if (code.length > FUNCTION_CHARACTERS)
    return { reason: `${name} is over the limit of ${FUNCTION_CHARACTERS} characters`, line };
  return errorLine === undefined
    ? undefined
    : { reason: `${name} has syntax that cannot be read`, line: errorLine };
}
