// Everything in a file that can have a docstring, each with what a reader sees around it.
import type { Node } from 'web-tree-sitter';
import { classOutline, contextOf, moduleNameOf, moduleOutline } from './context';
import {
  describeFunction,
  docstringOf,
  dottedName,
  faultOf,
  type Findings,
  type FoundFunction,
  type Subject,
} from './functions';
import { cleanDocstring } from './literal';
import type { Lines, Parse } from './parser';
import { decoratorsOf, NO_SIGNATURE, signatureOf, type Signature } from './signature';

export interface Definition extends FoundFunction, Subject {
  /** Its place in `definitionsIn`. */
  index: number;
  /** Only for one that should be given a docstring. */
  signature?: Signature;
}

/** The parser does not end a line at a lone CR, as Python does. The length stays the same. */
export const parseable = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

/** The functions, then the classes, then the module. Stored reviews know a function by its place here. */
export const definitionsIn = (root: Node): Node[] => [
  ...root.descendantsOfType('function_definition'),
  ...root.descendantsOfType('class_definition'),
  root,
];

function describe(text: string, path: string, node: Node, lines: Lines): FoundFunction & Subject {
  const context = contextOf(node, path);
  if (node.type === 'function_definition')
    return { ...describeFunction(text, node, lines), context };
  const docstring = docstringOf(node);
  const shared = { context, docstring: docstring ? cleanDocstring(docstring.value) : null };
  if (node.type === 'module')
    return {
      ...shared,
      scope: 'module',
      name: moduleNameOf(path) || path,
      line: 1,
      code: moduleOutline(node),
    };
  const code = classOutline(text, node);
  return { ...shared, scope: 'class', name: dottedName(node), line: lines.lineOf(node), code };
}

function frameOf(found: FoundFunction & Subject, node: Node, lines: Lines): Signature | undefined {
  if (found.docstring !== null || faultOf(found)) return undefined;
  if (found.scope) return lines.errorLineOf(node) === undefined ? NO_SIGNATURE : undefined;
  // An overload's docstring belongs on the function that implements it.
  return decoratorsOf(node).some((name) => /\boverload$/.test(name))
    ? undefined
    : signatureOf(node);
}

/** A module that defines nothing is left out, as there is nothing to describe it by. */
export function listDefinitions(parse: Parse, text: string, path = ''): Findings<Definition> {
  return parse(parseable(text), (root, lines) => ({
    functions: definitionsIn(root).flatMap((node, index) => {
      const found = describe(text, path, node, lines);
      return found.code ? { ...found, index, signature: frameOf(found, node, lines) } : [];
    }),
    errorLine: lines.errorLineOf(root),
  }));
}
