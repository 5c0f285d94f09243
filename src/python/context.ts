// What a reader sees around a definition, and the outlines by which a class or a module is read.
import type { Node } from 'web-tree-sitter';
import { docstringOf, functionCode } from './functions';
import { cleanDocstring } from './literal';
import { partsOf } from './parser';
import { decoratorsOf, ownerOf } from './signature';

const LINE_CHARACTERS = 120;
const MOST_DECORATORS = 3;
const OUTLINE_MEMBERS = 60;
const INDENT = '    ';

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, ' ').replace(/(?<=[[({]) |,? (?=[\])}])/g, '');
  return line.length > LINE_CHARACTERS
    ? `${line.slice(0, LINE_CHARACTERS).replace(/ \S*$/, '')} ...`
    : line;
}

const nameOf = (definition: Node) => definition.childForFieldName('name')?.text ?? '';

const classHeader = (definition: Node) =>
  oneLine(`class ${nameOf(definition)}${definition.childForFieldName('superclasses')?.text ?? ''}`);

function summaryOf(definition: Node): string {
  const docstring = cleanDocstring(docstringOf(definition)?.value ?? '');
  return oneLine(docstring.split(/\n\s*\n|(?<=\.)\s/, 1)[0]);
}

/** A module and its package, such as `jwt.utils`. Folders further up depend on where the project lies. */
export function moduleNameOf(path: string): string {
  const names = path.replace(/([/\\]__init__)?\.pyi?$/, '').split(/[/\\]/);
  return names
    .slice(-2)
    .filter((name) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && name !== 'src')
    .join('.');
}

/** Lines of Python that go before a definition's code: its module, what it is in, and its decorators. */
export function contextOf(definition: Node, path: string): string {
  const module = moduleNameOf(path);
  const lines = module ? [`# Module ${module}`] : [];
  const owner = ownerOf(definition);
  if (owner) {
    const header = owner.type === 'class_definition' ? classHeader(owner) : `def ${nameOf(owner)}`;
    lines.push(`# In ${[header, summaryOf(owner)].filter(Boolean).join(': ')}`);
  }
  for (const decorator of decoratorsOf(definition).slice(-MOST_DECORATORS))
    lines.push(`@${oneLine(decorator)}`);
  return lines.map((line) => `${line}\n`).join('');
}

function membersOf(body: Node | null): Node[] {
  return partsOf(body)
    .slice(0, OUTLINE_MEMBERS)
    .map((node) => node.childForFieldName('definition') ?? node);
}

const isAssignment = (node: Node) =>
  node.type === 'expression_statement' && partsOf(node).at(0)?.type === 'assignment';

/** Its attributes, its constructor and the names of its other methods. No docstring is in it. */
export function classOutline(source: string, definition: Node): string {
  const lines = membersOf(definition.childForFieldName('body')).flatMap((member) => {
    if (isAssignment(member)) return oneLine(member.text);
    if (member.type === 'class_definition') return `${classHeader(member)}: ...`;
    if (member.type !== 'function_definition') return [];
    return nameOf(member) === '__init__'
      ? functionCode(source, member).split('\n')
      : `def ${nameOf(member)}(): ...`;
  });
  const body = lines.length > 0 ? [...new Set(lines)] : ['pass'];
  return [`${classHeader(definition)}:`, ...body.map((line) => INDENT + line)].join('\n');
}

/** Its classes and functions, each with its summary, and its constants. Empty if it defines nothing. */
export function moduleOutline(root: Node): string {
  const lines = membersOf(root).flatMap((member) => {
    if (isAssignment(member)) return /^[A-Z]/.test(member.text) ? oneLine(member.text) : [];
    if (!['class_definition', 'function_definition'].includes(member.type)) return [];
    const header =
      member.type === 'class_definition' ? classHeader(member) : `def ${nameOf(member)}()`;
    return [`${header}: ...`, summaryOf(member)].filter(Boolean).join('  # ');
  });
  return lines.join('\n');
}
