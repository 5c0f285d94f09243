// Writes a docstring's sections in each of the three usual styles.
import type { Layout, Style } from './layout';
import { placeKey, placesOf, type Descriptions, type Place } from './places';
import type { Parameter, Signature } from './signature';
import { SENTENCE_END, wrap } from './wrap';

type Kind = Place['kind'];

/** A place, with all that is said of it. */
export interface Item extends Place {
  type?: string;
  text: string;
}

const INDENT = '    ';
const QUOTES = 3;
const TITLES = { returns: 'Returns', yields: 'Yields', raises: 'Raises' };
const FIELDS: Record<Kind, [description: string, type: string]> = {
  parameter: ['param', 'type'],
  returns: ['returns', 'rtype'],
  yields: ['yields', 'ytype'],
  raises: ['raises', ''],
};

const join = (...parts: (string | undefined)[]) => parts.filter(Boolean).join(' ');

interface Drawing {
  title: (kind: Kind) => string[];
  item: (item: Item, width: number) => string[];
}

export const DRAWINGS: Record<Style, Drawing> = {
  google: {
    title: (kind) => [`${kind === 'parameter' ? 'Args' : TITLES[kind]}:`],
    item({ name, type, text }, width) {
      if (name)
        return wrap(text, width, `${INDENT}${join(name, type && `(${type})`)}:`, INDENT + INDENT);
      // Napoleon takes whatever stands before a colon for the type.
      return type
        ? wrap(text, width, `${INDENT}${type}:`, INDENT)
        : wrap(text.replaceAll(': ', ', '), width, INDENT);
    },
  },
  numpy: {
    title(kind) {
      const title = kind === 'parameter' ? 'Parameters' : TITLES[kind];
      return [title, '-'.repeat(title.length)];
    },
    item: ({ name, type, text }, width) => [
      name ? join(name, type && `: ${type}`) : (type ?? 'object'),
      ...wrap(text, width, INDENT),
    ],
  },
  sphinx: {
    title: () => [],
    item({ kind, name, type, text }, width) {
      const [field, typeField] = FIELDS[kind].map(
        (title) => `:${join(title, name.replaceAll('*', '\\*'))}:`,
      );
      return [...wrap(text, width, field, INDENT), ...(type ? [`${typeField} ${type}`] : [])];
    },
  },
};

/** For a place that has no description: as little as is sure to be true. */
function plainText({ kind, name }: Place, parameter?: Parameter): string {
  if (kind === 'returns') return 'The result.';
  if (kind === 'yields') return 'The next item.';
  if (kind === 'raises') return 'If the call fails.';
  if (name.startsWith('**')) return 'Further keyword arguments.';
  if (name.startsWith('*')) return 'Further positional arguments.';
  const isFlag = parameter?.type === 'bool' || /^(?:True|False)$/.test(parameter?.default ?? '');
  return `The ${name.replaceAll('_', ' ').trim()}${isFlag && !name.endsWith('flag') ? ' flag' : ''}.`;
}

function withDefault(text: string, value: string | undefined): string {
  if (value === undefined || /\bdefaults? (to|is)\b/i.test(text)) return text;
  // These would be markup in reStructuredText.
  return `${text} Defaults to ${/[*`|\\]|_$/.test(value) ? `\`\`${value}\`\`` : value}.`;
}

export function itemsOf(
  signature: Signature,
  descriptions: Descriptions,
  { style, parameterTypes, resultTypes, yieldTypes = resultTypes }: Layout,
): Item[] {
  return placesOf(signature).map((place) => {
    const { kind, name } = place;
    const parameter = signature.parameters.find((one) => one.name === name);
    const text = descriptions[placeKey(place)]?.trim() || plainText(place, parameter);
    if (kind === 'raises') return { ...place, text };
    if (kind !== 'parameter') {
      // NumPy's style has no way to leave out a result's type.
      const hasType = (kind === 'yields' ? yieldTypes : resultTypes) || style === 'numpy';
      return { ...place, text, type: hasType ? signature[kind]?.type : undefined };
    }
    const type = parameterTypes ? parameter?.type : undefined;
    return { ...place, text: withDefault(text, parameter?.default), type };
  });
}

/** Paragraphs of lines. Sphinx's fields make one between them. */
function drawSections(items: readonly Item[], style: Style, width: number): string[][] {
  const { title, item } = DRAWINGS[style];
  const sections = [...new Set(items.map(({ kind }) => kind))].map((kind) => [
    ...title(kind),
    ...items.filter((one) => one.kind === kind).flatMap((one) => item(one, width)),
  ]);
  return style === 'sphinx' && sections.length > 0 ? [sections.flat()] : sections;
}

/** Whether no name or type is too long for a line. `indent` is that of the docstring. */
export function frameFits(signature: Signature, layout: Layout, indent: number): boolean {
  const width = layout.lineLength - indent;
  return drawSections(itemsOf(signature, {}, layout), layout.style, width)
    .flat()
    .every(({ length }) => length <= width);
}

/** The words of a docstring, in no style. */
export interface Wording {
  /** The summary. */
  text: string;
  descriptions?: Descriptions;
}

/** The length of the longest summary that fits its line. With no sections, the closing quotes are on it too. */
export const summaryRoom = ({ lineLength }: Layout, indent: number, hasSections: boolean): number =>
  lineLength - indent - (hasSections ? QUOTES : 2 * QUOTES);

/** Linters want a summary on one line, so what follows the first sentence of a longer one is a paragraph. */
function drawSummary(text: string, room: number, width: number): string[][] {
  if (text.length <= room) return [[text]];
  const end = text.search(SENTENCE_END);
  if (end < 0) return [wrap(text, width - QUOTES)];
  return [wrap(text.slice(0, end), width - QUOTES), wrap(text.slice(end), width)];
}

/** A docstring's value, with no margin. `indent` is how wide that will be. */
export function composeDocstring(
  { text, descriptions = {} }: Wording,
  signature: Signature,
  layout: Layout,
  indent = INDENT.length,
): string {
  const width = layout.lineLength - indent;
  const sections = drawSections(itemsOf(signature, descriptions, layout), layout.style, width);
  const isRaw = [text, ...sections.flat()].some((line) => line.includes('\\'));
  const room = summaryRoom(layout, indent, sections.length > 0) - Number(isRaw);
  const value = [...drawSummary(text.trim(), room, width), ...sections]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
  const before = layout.summaryBelowQuotes && value.includes('\n') ? '\n' : '';
  const after =
    layout.blankLastLine && sections.length > 0 && layout.style !== 'sphinx' ? '\n' : '';
  return before + value + after;
}
