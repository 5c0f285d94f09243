// What a definition's own file shows of the reasons to leave it without a docstring.
import type { Node } from 'web-tree-sitter';
import { colonOf } from './margins';
import { partsOf } from './parser';
import { decoratorsOf, ownerOf } from './signature';

export type Trait =
  | 'nested'
  | 'private'
  | 'magic'
  | 'setters'
  | 'overrides'
  | 'noqa'
  | 'frameworks'
  | 'property'
  | 'noqa-sections';

/** Their functions' docstrings become a command's help, an API's description or a tool's prompt. */
const FRAMEWORK =
  /^(?:[\w.]+\.)?(?:command|group|tool|function_tool|(?:line|cell|line_cell)_magic|api_view|task|session)(?:\(|$)|^[\w.]+\.(?:callback|resource|prompt|get|post|put|patch|delete|api_route)\(/;
const PROPERTY = /^(?:[\w.]+\.)?(?:cached_|abstract)?property$/;

export const isPrivateName = (name: string): boolean => /^_(?!_.*__$)/.test(name);
const nameOf = (node: Node) => node.childForFieldName('name')?.text ?? '';

/** The code by which ruff and pydocstyle report that it lacks a docstring. */
export function missingCodeOf(node: Node, path: string): string {
  if (node.type === 'module') return /__init__\.py$/.test(path) ? 'D104' : 'D100';
  const isMember = ownerOf(node)?.type === 'class_definition';
  if (node.type === 'class_definition') return isMember ? 'D106' : 'D101';
  if (!isMember) return 'D103';
  if (nameOf(node) === '__init__') return 'D107';
  return /^__(?!new|call).+__$/.test(nameOf(node)) ? 'D105' : 'D102';
}

/** The codes of the `# noqa` comments in some text. One that has none gives a prefix of all. */
function noqaCodes(text: string): string[] {
  return Array.from(text.matchAll(/\bnoqa\b(?: *: *((?:[A-Z]+\d*[, ]*)+))?/gi)).flatMap(
    (found) =>
      found
        .at(1)
        ?.toUpperCase()
        .match(/[A-Z]+\d*/g) ?? [''],
  );
}

/** What is the same for all of a file's definitions. */
export interface FileFacts {
  path: string;
  text: string;
  /** The comments that turn a linter's rules off for the whole file. */
  directives: string;
  /** Absent unless `__all__` is one plain list. */
  exported?: Set<string>;
}

export function fileFactsOf(path: string, text: string): FileFacts {
  const directives = text.match(/^# *(?:(?:ruff|flake8) *: *noqa|pylint *:).*/gim) ?? [];
  const list = /^__all__\b[^=\n]*= *[[(]((?:[\s,]|#.*\n|["']\w+["'])*)[\])] *(?:#.*)?\r?$/m.exec(
    text,
  );
  const isWhole = list && text.split('__all__').length === 2;
  return {
    path,
    text,
    directives: directives.join('\n'),
    exported: isWhole ? new Set(list[1].replace(/#.*/g, '').match(/\w+/g)) : undefined,
  };
}

/** Those on the lines of its header, or for a module on the first line. */
function commentsOn(node: Node, { text, directives }: FileFacts): string {
  const colon = colonOf(node);
  const end = text.indexOf('\n', colon?.endIndex ?? 0);
  const header = text.slice(colon ? node.startIndex : 0, end < 0 ? undefined : end);
  return [directives, ...(header.match(/#.*/g) ?? [])].join('\n');
}

function noqaTraits(node: Node, file: FileFacts, missingCode: string): Trait[] {
  const comments = commentsOn(node, file);
  const codes = noqaCodes(comments);
  const kind = node.type.replace('_definition', '');
  const traits: Trait[] = [];
  if (
    codes.some((code) => missingCode.startsWith(code)) ||
    new RegExp(`pylint *: *disable *=.*\\bmissing-(${kind}-)?docstring`).test(comments)
  )
    traits.push('noqa');
  if (codes.some((code) => /^(|D417|DOC([124]\d*)?)$/.test(code))) traits.push('noqa-sections');
  return traits;
}

export function traitsOf(node: Node, file: FileFacts, missingCode: string): Trait[] {
  const traits = noqaTraits(node, file, missingCode);
  if (node.type === 'module') {
    const name = /([^/\\]*?)(?:[/\\]__init__)?\.\w+$/.exec(file.path)?.[1] ?? '';
    if (isPrivateName(name)) traits.push('private');
    // As in `ArgumentParser(description=__doc__)`.
    if (/(?<![\w.])__doc__\b/.test(file.text)) traits.push('frameworks');
    return traits;
  }

  const path = [node];
  for (let owner = ownerOf(node); owner; owner = ownerOf(owner)) path.unshift(owner);
  const names = path.map(nameOf);
  const decorators = decoratorsOf(node);
  const isCommand =
    path.length > 1 &&
    nameOf(node).startsWith('do_') &&
    partsOf(path[path.length - 2].childForFieldName('superclasses')).some(({ text }) =>
      /\bCmd$/.test(text),
    );
  const found: Record<Exclude<Trait, `noqa${string}`>, boolean> = {
    nested: path.slice(0, -1).some(({ type }) => type !== 'class_definition'),
    private: names.some(isPrivateName) || file.exported?.has(names[0]) === false,
    magic: /^__.+__$/.test(nameOf(node)),
    setters: decorators.some((text) => /\.(setter|deleter)$/.test(text)),
    overrides: decorators.some((text) => /^(\w+\.)*overrides?$/.test(text)),
    frameworks: isCommand || decorators.some((text) => FRAMEWORK.test(text)),
    property: decorators.some((text) => PROPERTY.test(text)),
  };
  return [
    ...traits,
    ...Object.entries(found).flatMap(([trait, has]) => (has ? (trait as Trait) : [])),
  ];
}
