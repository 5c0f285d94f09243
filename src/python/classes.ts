// A file's classes and the names that it imports, by which a base class is found in another file.
import type { Node } from 'web-tree-sitter';
import { docstringOf, dottedName } from './functions';
import { partsOf } from './parser';

export interface ClassFacts {
  /** Dotted. */
  name: string;
  /** Dotted, with imports written out. One from a relative import begins with its dots. */
  bases: string[];
  /** The names of its methods that have a docstring. */
  documented: string[];
}

/** From each name that an import binds to what it stands for. */
function importsOf(statements: readonly Node[]): Map<string, string> {
  const imports = new Map<string, string>();
  for (const statement of statements) {
    const from = statement.childForFieldName('module_name')?.text;
    const prefix = from === undefined ? '' : from.replace(/(?<!\.)$/, '.');
    for (const imported of statement.childrenForFieldName('name')) {
      const name = (imported.childForFieldName('name') ?? imported).text;
      const alias = imported.childForFieldName('alias')?.text;
      if (alias ?? from) imports.set(alias ?? name, prefix + name);
    }
  }
  return imports;
}

/** The types of the nodes that `classesAmong` needs. */
export const CLASS_NODES = ['class_definition', 'import_statement', 'import_from_statement'];

export function classesAmong(nodes: readonly Node[]): ClassFacts[] {
  const classes = nodes.filter(({ type }) => type === 'class_definition');
  if (classes.length === 0) return [];
  const imports = importsOf(nodes.filter(({ type }) => type.startsWith('import_')));
  return classes.map((node) => ({
    name: dottedName(node),
    bases: partsOf(node.childForFieldName('superclasses'))
      .flatMap(({ text }) => /^[\p{L}\p{N}_.]+(?=\[|$)/u.exec(text)?.[0] ?? [])
      .map((base) => base.replace(/^[^.]+/, (first) => imports.get(first) ?? first)),
    documented: partsOf(node.childForFieldName('body'))
      .map((member) => member.childForFieldName('definition') ?? member)
      .filter((member) => member.type === 'function_definition' && docstringOf(member))
      .map((member) => member.childForFieldName('name')?.text ?? ''),
  }));
}
