// Reads what a docstring says of each parameter, result and exception: in Google's, NumPy's,
// Sphinx's or Epydoc's layout.
import type { Style } from './layout';
import { placeKey, type Descriptions, type Place } from './places';

type Kind = Place['kind'];

/** Indices of lines. `end` is past the last one that is not blank. */
export interface Span {
  start: number;
  end: number;
}

/** A line, and the lines that are indented under it. */
interface Block extends Span {
  head: string;
  body: string[];
}

export interface Entry extends Span {
  /** One may describe several parameters, as in `x, y : int`. A result has one empty name. */
  names: string[];
  type?: string;
  /** Its first paragraph. Absent for a field that gives only a type. */
  description?: string;
}

/** Each of Sphinx's fields is a section of one entry. */
export interface Section extends Span {
  kind: Kind;
  style: Style;
  entries: Entry[];
}

const KINDS: [RegExp, Kind][] = [
  [/^((keyword |other )?(arg(ument)?s?|param(eter)?s?)|kwargs|keyword|key)$/i, 'parameter'],
  [/^returns?$/i, 'returns'],
  [/^yields?$/i, 'yields'],
  [/^(raises?|except(ion)?)$/i, 'raises'],
];
const TYPE_FIELDS = new Map<string, Kind>([
  ['type', 'parameter'],
  ['rtype', 'returns'],
  ['ytype', 'yields'],
]);
const kindOf = (title: string) => KINDS.find(([pattern]) => pattern.test(title))?.[1];
const isNamed = (kind: Kind) => kind === 'parameter' || kind === 'raises';

const FIELD = /^[:@](\w+)((?:[^:`]|:\w+:`[^`]*`)*):(?!`)(.*)$/;
const UNDERLINE = /^-{3,}$/;
const GOOGLE_ENTRY =
  /^([\\*`\p{L}\p{N}_.]+(?:, *[\\*`\p{L}\p{N}_.]+)*) *(?:\((.*?)\))? *(?::(?!\w+:`)(.*))?$/u;
/** As in `list[int]: The ids.` A type has no space outside its brackets, but for a union's. */
const GOOGLE_TYPE = /^[^\s:[(]*(?::\w+:`[^`]*`|[[(].*?[\])])?(?:(?: \| | or | of )\S+?)*:(?: |$)/;

export const withoutType = (description: string): string => description.replace(GOOGLE_TYPE, '');

export const indentOf = (line: string): number => line.search(/\S/);

function blocksOf(lines: readonly string[], first = 0): Block[] {
  const blocks: Block[] = [];
  let margin = Infinity;
  for (const [offset, line] of lines.entries()) {
    const last = blocks.at(-1);
    const index = first + offset;
    if (line.trim() && indentOf(line) <= margin) {
      margin = indentOf(line);
      blocks.push({ head: line.trim(), body: [], start: index, end: index + 1 });
    } else if (last) {
      last.body.push(line);
      if (line.trim()) last.end = index + 1;
    }
  }
  return blocks;
}

const firstParagraph = (lines: readonly string[]) =>
  lines
    .join('\n')
    .trim()
    .split(/\n\s*\n/, 1)[0]
    .replace(/\s+/g, ' ');

const namesIn = (kind: Kind, text: string) =>
  isNamed(kind) ? text.split(',').map((name) => name.replace(/[`\\]|\(.*/g, '').trim()) : [''];

function googleEntries(kind: Kind, { body, start, end }: Block): Entry[] {
  if (!isNamed(kind)) {
    const text = body.join('\n').trim();
    const type = GOOGLE_TYPE.exec(text)?.[0].replace(/: ?$/, '');
    const description = firstParagraph([withoutType(text)]);
    return [{ names: [''], type, description, start: start + 1, end }];
  }
  return blocksOf(body, start + 1).flatMap(({ head, body: rest, ...span }) => {
    const entry = GOOGLE_ENTRY.exec(head);
    if (!entry) return [];
    const description = firstParagraph([entry.at(3) ?? '', ...rest]);
    return { names: namesIn(kind, entry[1]), type: entry.at(2), description, ...span };
  });
}

function numpyEntry(kind: Kind, { head, body, ...span }: Block): Entry {
  const [names, ...type] = head.split(':');
  return {
    names: namesIn(kind, names),
    type: type.join(':').trim() || (isNamed(kind) ? undefined : head),
    description: firstParagraph(body),
    ...span,
  };
}

function fieldSection({ head, body, ...span }: Block): Section | undefined {
  const [, title = '', argument = '', rest = ''] = FIELD.exec(head) ?? [];
  const kind = kindOf(title) ?? TYPE_FIELDS.get(title);
  if (!kind) return undefined;
  const [, type, name = ''] = /^(?:(.*\S) +)?(\S*)$/.exec(argument.trim()) ?? [];
  const text = firstParagraph([rest, ...body]);
  const content = TYPE_FIELDS.has(title) ? { type: text } : { type, description: text };
  const entry = { names: namesIn(kind, name), ...content, ...span };
  return { kind, style: 'sphinx', entries: [entry], ...span };
}

/** `lines` have no margin. */
export function readSections(lines: readonly string[]): Section[] {
  const sections: Section[] = [];
  const blocks = blocksOf(lines);
  let numpy: Section | undefined;
  for (const [index, block] of blocks.entries()) {
    const { head, start, end } = block;
    const field = fieldSection(block);
    const googleKind = head.endsWith(':') && kindOf(head.slice(0, -1));
    if (UNDERLINE.test(blocks.at(index + 1)?.head ?? '')) {
      const kind = kindOf(head.replace(/:$/, ''));
      numpy = kind && { kind, style: 'numpy', entries: [], start, end: end + 1 };
      if (numpy) sections.push(numpy);
    } else if (field) sections.push(field);
    else if (googleKind) {
      const entries = googleEntries(googleKind, block);
      sections.push({ kind: googleKind, style: 'google', entries, start, end });
    } else if (numpy && !UNDERLINE.test(head) && !head.startsWith('.. ')) {
      numpy.entries.push(numpyEntry(numpy.kind, block));
      numpy.end = end;
    }
  }
  return sections;
}

export const entriesOf = (sections: readonly Section[], kind: Kind): Entry[] =>
  sections.flatMap((section) => (section.kind === kind ? section.entries : []));

/**
 * `docstring` is as `cleanDocstring` gives it. A place that is listed with no words gets an empty
 * text, and one that is listed twice gets the first.
 */
export function readDescriptions(docstring: string): Descriptions {
  const descriptions: Descriptions = {};
  for (const { kind, entries } of readSections(docstring.split('\n'))) {
    for (const { names, description } of entries) {
      if (description === undefined) continue;
      for (const name of names) descriptions[placeKey({ kind, name })] ??= description;
    }
  }
  return descriptions;
}
