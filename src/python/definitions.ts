// Everything in a file that can have a docstring, each with what a reader sees around it.
import type { Node } from 'web-tree-sitter';
import { CLASS_NODES, classesAmong, type ClassFacts } from './classes';
import { classOutline, contextOf, moduleNameOf, moduleOutline } from './context';
import {
  describeFunction,
  docstringOf,
  dottedName,
  faultOf,
  functionCode,
  type Findings,
  type FoundFunction,
  type Subject,
} from './functions';
import { cleanDocstring } from './literal';
import { bodyMargin, columnsOf } from './margins';
import type { Lines, Parse } from './parser';
import { decoratorsOf, NO_SIGNATURE, signatureOf, type Signature } from './signature';
import { findStaleness, type Staleness } from './stale';
import { fileFactsOf, missingCodeOf, traitsOf, type Trait } from './traits';

export interface Definition extends FoundFunction, Subject {
  /** Its place in `definitionsIn`. */
  index: number;
  /** Only for one that lacks a docstring, and can be given one. */
  signature?: Signature;
  /** Only for one whose docstring its code contradicts. */
  staleness?: Staleness;
  /** Only for one of those two kinds. */
  site?: Site;
}

/** What decides whether a docstring is written for a definition, and how. */
export interface Site {
  /** In columns, of the docstring. */
  indent: number;
  traits: Trait[];
  missingCode: string;
}

/** The parser does not end a line at a lone CR, as Python does. The length stays the same. */
export const parseable = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

const DEFINITIONS = ['function_definition', 'class_definition'];

/** The functions, then the classes, then the module. Stored reviews know a function by its place here. */
export const definitionsIn = (root: Node, nodes = root.descendantsOfType(DEFINITIONS)): Node[] => [
  ...DEFINITIONS.flatMap((wanted) => nodes.filter(({ type }) => type === wanted)),
  root,
];

function describe(
  text: string,
  path: string,
  node: Node,
  lines: Lines,
  brief: boolean,
): FoundFunction & Subject {
  const context = brief ? '' : contextOf(node, path);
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
  const code = brief ? 'class' : classOutline(text, node);
  return { ...shared, scope: 'class', name: dottedName(node), line: lines.lineOf(node), code };
}

function frameOf(
  found: FoundFunction & Subject,
  node: Node,
  lines: Lines,
  brief: boolean,
): Signature | undefined {
  if (found.docstring !== null || faultOf(found)) return undefined;
  if (found.scope) return lines.errorLineOf(node) === undefined ? NO_SIGNATURE : undefined;
  // An overload's docstring belongs on the function that implements it.
  if (decoratorsOf(node).some((name) => /\boverload$/.test(name))) return undefined;
  return brief ? NO_SIGNATURE : signatureOf(node);
}

/**
 * A module that defines nothing is left out, as there is nothing to describe it by. A `brief` list
 * lacks what only writing needs: contexts, the outlines of classes and the frames of docstrings.
 */
export function listDefinitions(
  parse: Parse,
  text: string,
  path = '',
  brief = false,
): Findings<Definition> & { classes: ClassFacts[] } {
  const file = fileFactsOf(path, parseable(text));
  const subjectOf = (node: Node) => ({
    code: functionCode(text, node),
    context: contextOf(node, path),
  });
  function siteOf(node: Node): Site {
    const missingCode = missingCodeOf(node, path);
    const indent = brief ? 0 : columnsOf(bodyMargin(file.text, node));
    return { indent, traits: traitsOf(node, file, missingCode), missingCode };
  }
  return parse(file.text, (root, lines) => {
    // A walk of the whole tree costs a fifth as much as parsing it, so there is only one.
    const nodes = root.descendantsOfType([...DEFINITIONS, ...CLASS_NODES]);
    const functions = definitionsIn(root, nodes).flatMap((node, index) => {
      const found = describe(text, path, node, lines, brief);
      if (!found.code) return [];
      const signature = frameOf(found, node, lines, brief);
      const staleness =
        found.docstring && !faultOf(found)
          ? findStaleness(node, found.docstring, subjectOf)
          : undefined;
      return {
        ...found,
        index,
        signature,
        staleness,
        site: (signature ?? staleness) && siteOf(node),
      };
    });
    return { functions, classes: classesAmong(nodes), errorLine: lines.errorLineOf(root) };
  });
}
