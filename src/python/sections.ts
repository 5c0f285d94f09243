// Reads what a docstring says of each parameter, result and exception: in Google's, NumPy's,
// Sphinx's or Epydoc's layout.
import { placeKey, type Descriptions, type Place } from './places';

type Kind = Place['kind'];

/** A line, and the lines that are indented under it. */
interface Block {
  head: string;
  body: string[];
}

const KINDS: [RegExp, Kind][] = [
  [/^((keyword |other )?(arg(ument)?s?|param(eter)?s?)|kwargs|keyword|key)$/i, 'parameter'],
  [/^returns?$/i, 'returns'],
  [/^yields?$/i, 'yields'],
  [/^(raises?|except(ion)?)$/i, 'raises'],
];
const kindOf = (title: string) => KINDS.find(([pattern]) => pattern.test(title))?.[1];
const isNamed = (kind: Kind) => kind === 'parameter' || kind === 'raises';

const FIELD = /^[:@](\w+)((?:[^:`]|:\w+:`[^`]*`)*):(?!`)(.*)$/;
const UNDERLINE = /^-{3,}$/;
const GOOGLE_ENTRY = /^([\\*`\w.]+) *(?:\(.*?\))? *:(?!\w+:`)(.*)$/;
/** As in `list[int]: The ids.` A type has no space outside its brackets, but for a union's. */
const GOOGLE_TYPE = /^[^\s:[(]*(?::\w+:`[^`]*`|[[(].*?[\])])?(?:(?: \| | or | of )\S+?)*:(?: |$)/;

export const withoutType = (description: string): string => description.replace(GOOGLE_TYPE, '');

const indentOf = (line: string) => line.search(/\S/);

function blocksOf(lines: readonly string[]): Block[] {
  const blocks: Block[] = [];
  let margin = Infinity;
  for (const line of lines) {
    if (!line.trim() || indentOf(line) > margin) blocks.at(-1)?.body.push(line);
    else {
      margin = indentOf(line);
      blocks.push({ head: line.trim(), body: [] });
    }
  }
  return blocks;
}

class Found {
  readonly descriptions: Descriptions = {};

  /** Only the first paragraph is kept, and only the first entry for a place. */
  add(kind: Kind, name: string, lines: readonly string[]): void {
    const [paragraph] = lines
      .join('\n')
      .trim()
      .split(/\n\s*\n/, 1);
    const key = placeKey({ kind, name: isNamed(kind) ? name.replace(/[`\\]/g, '').trim() : '' });
    this.descriptions[key] ??= paragraph.replace(/\s+/g, ' ');
  }

  addGoogle(kind: Kind, lines: readonly string[]): void {
    if (!isNamed(kind)) {
      this.add(kind, '', [withoutType(lines.join('\n').trim())]);
      return;
    }
    for (const { head, body } of blocksOf(lines)) {
      const entry = GOOGLE_ENTRY.exec(head);
      if (entry) this.add(kind, entry[1], [entry[2], ...body]);
    }
  }

  /** One entry may describe several parameters, as in `x, y : int`. */
  addNumpy(kind: Kind, { head, body }: Block): void {
    for (const name of head.split(':', 1)[0].split(',')) this.add(kind, name, body);
  }
}

/** `docstring` is as `cleanDocstring` gives it. A place that is listed with no words gets an empty text. */
export function readDescriptions(docstring: string): Descriptions {
  const found = new Found();
  const blocks = blocksOf(docstring.split('\n'));
  let numpySection: Kind | undefined;
  for (const [index, block] of blocks.entries()) {
    const { head, body } = block;
    const field = FIELD.exec(head);
    const fieldKind = field && kindOf(field[1]);
    const googleKind = head.endsWith(':') && kindOf(head.slice(0, -1));
    if (UNDERLINE.test(blocks.at(index + 1)?.head ?? '')) numpySection = kindOf(head);
    else if (fieldKind)
      found.add(fieldKind, /\S*$/.exec(field[2].trim())?.[0] ?? '', [field[3], ...body]);
    else if (googleKind) found.addGoogle(googleKind, body);
    else if (numpySection && !UNDERLINE.test(head)) found.addNumpy(numpySection, block);
  }
  return found.descriptions;
}
