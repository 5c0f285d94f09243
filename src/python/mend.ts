// Brings a stale docstring's sections back in line with its code. Every other line stays as it is.
import type { Layout } from './layout';
import { placeKey, type Descriptions, type Place } from './places';
import { entriesOf, indentOf, readSections, type Entry, type Section, type Span } from './sections';
import { bareName, type Staleness } from './stale';
import { DRAWINGS, itemsOf, type Item } from './styles';

const lists = ({ names }: Entry, name: string) => names.map(bareName).includes(bareName(name));
const namesWith = ({ mismatches }: Staleness, wanted: string) =>
  mismatches.flatMap(({ code, name }) => (code === wanted ? name : []));

/** As `path` and `file_path` are, or `timeOut` and `time_out`. Their place alone is no sign. */
function areAlike(a: string, b: string): boolean {
  const [shorter, longer] = [a, b]
    .map((name) => name.toLowerCase().replace(/[*_]/g, ''))
    .sort((one, other) => one.length - other.length);
  return shorter === longer || (shorter.length >= 3 && longer.includes(shorter));
}

/** Pairs of a parameter's old name and its new one. */
function renamesIn(staleness: Staleness): [string, string][] {
  const gone = namesWith(staleness, 'stale-parameter');
  const arrived = namesWith(staleness, 'undocumented-parameter');
  return gone.flatMap((old): [string, string][] => {
    const alike = arrived.filter((name) => areAlike(old, name));
    const isSole = alike.length === 1 && gone.filter((one) => areAlike(one, alike[0])).length === 1;
    return isSole ? [[old, alike[0]]] : [];
  });
}

/** The places that need new words. */
export function placesToWrite(staleness: Staleness): Place[] {
  const renamed = renamesIn(staleness).map(([, name]) => name);
  const places = namesWith(staleness, 'undocumented-parameter')
    .filter((name) => !renamed.includes(name))
    .map((name): Place => ({ kind: 'parameter', name }));
  if (namesWith(staleness, 'stale-returns').length > 0 && staleness.signature.returns)
    places.push({ kind: 'returns', name: '' });
  return places;
}

/** A docstring's lines, with no margin, as they are changed. */
class Mending {
  constructor(
    readonly lines: string[],
    private readonly width: number,
  ) {}

  get sections(): Section[] {
    return readSections(this.lines);
  }

  private replace({ start, end }: Span, lines: readonly string[]): void {
    this.lines.splice(start, end - start, ...lines);
  }

  /** A blank line goes with it, unless that still parts two others. */
  private removeSection({ start, end }: Span): void {
    const isApart = start > 0 && !this.lines[start - 1].trim() && !this.lines.at(end)?.trim();
    this.replace({ start: start - Number(isApart), end }, []);
  }

  /** At the indentation of the entries of `like`. */
  private draw(item: Item, { style, entries, start }: Section): string[] {
    const usual = style === 'google' ? 4 : 0;
    const own = Math.max(0, indentOf(this.lines[entries.at(0)?.start ?? start] ?? ''));
    return DRAWINGS[style]
      .item(item, this.width - own + usual)
      .map((line) => ' '.repeat(own) + line.slice(usual));
  }

  rename(old: string, name: string): void {
    const word = new RegExp(`(?<![\\p{L}\\p{N}_])${old}(?![\\p{L}\\p{N}_])`, 'u');
    for (const entry of entriesOf(this.sections, 'parameter').filter((one) => lists(one, old))) {
      // In a field the name stands last before the colon, and elsewhere first.
      const head = this.lines[entry.start];
      const from = /^\s*[:@]/.test(head) ? head.search(new RegExp(`${old}\\s*:`, 'u')) : 0;
      this.lines[entry.start] =
        head.slice(0, from) + head.slice(from).replace(word, bareName(name));
    }
    for (const [at, line] of this.lines.entries())
      this.lines[at] = line.replaceAll(`\`${old}\``, `\`${bareName(name)}\``);
  }

  /** It goes after the last of the `earlier` parameters that is listed. */
  addParameter(item: Item, earlier: readonly string[]): void {
    const { sections } = this;
    const own = sections.filter(({ kind }) => kind === 'parameter');
    if (own.length === 0) {
      const [next] = sections;
      const title = DRAWINGS[next.style].title('parameter');
      const gap = title.length > 0 ? [''] : [];
      this.replace({ start: next.start, end: next.start }, [
        ...title,
        ...this.draw(item, next),
        ...gap,
      ]);
      return;
    }
    const entries = entriesOf(own, 'parameter');
    const previous = earlier.findLast((name) => entries.some((entry) => lists(entry, name)));
    const after = entries.findLast((entry) => previous !== undefined && lists(entry, previous));
    const at = after?.end ?? entries[0].start;
    this.replace({ start: at, end: at }, this.draw(item, own[0]));
  }

  removeParameter(name: string): void {
    const word = new RegExp(`[\\\\*\`]*(?<![\\p{L}\\p{N}_])${name}\`*(?![\\p{L}\\p{N}_])`, 'u')
      .source;
    const inList = new RegExp(`${word}, *|, *${word}`, 'u');
    for (const section of this.sections.filter(({ kind }) => kind === 'parameter').reverse()) {
      const kept = section.entries.filter((entry) => !lists(entry, name) || entry.names.length > 1);
      if (kept.length === 0 && section.entries.length > 0) {
        this.removeSection(section);
        continue;
      }
      for (const entry of section.entries.filter((one) => lists(one, name)).reverse()) {
        if (kept.includes(entry))
          this.lines[entry.start] = this.lines[entry.start].replace(inList, '');
        else this.replace(entry, []);
      }
    }
  }

  /** Puts `item` in the place of the sections of this kind, or only takes those out. */
  replaceResult(kind: 'returns' | 'yields', item?: Item): void {
    const [first, ...others] = this.sections.filter((section) => section.kind === kind);
    for (const section of others.reverse()) this.removeSection(section);
    if (!item) this.removeSection(first);
    else
      this.replace(first, [...DRAWINGS[first.style].title(item.kind), ...this.draw(item, first)]);
  }
}

/** `docstring` has no margin, and `indent` is how wide that is. `descriptions` are for `placesToWrite`. */
export function mendDocstring(
  docstring: string,
  staleness: Staleness,
  descriptions: Descriptions,
  layout: Layout,
  indent: number,
): string {
  const mending = new Mending(docstring.split('\n'), layout.lineLength - indent);
  const { sections } = mending;
  const hasTypes = (kinds: Place['kind'][], usual: boolean) => {
    const entries = kinds.flatMap((kind) => entriesOf(sections, kind));
    return entries.length > 0 ? entries.some(({ type }) => type) : usual;
  };
  const items = itemsOf(staleness.signature, descriptions, {
    ...layout,
    style: sections[0].style,
    parameterTypes: hasTypes(['parameter'], layout.parameterTypes),
    resultTypes: hasTypes(['returns', 'yields'], layout.resultTypes),
  });

  const renames = new Map(renamesIn(staleness));
  for (const [old, name] of renames) mending.rename(old, name);
  const wanted = placesToWrite(staleness).map(placeKey);
  const parameters = items.filter(({ kind }) => kind === 'parameter');
  for (const [at, item] of parameters.entries()) {
    if (wanted.includes(placeKey(item)))
      mending.addParameter(
        item,
        parameters.slice(0, at).map(({ name }) => name),
      );
  }
  for (const name of namesWith(staleness, 'stale-parameter'))
    if (!renames.has(name)) mending.removeParameter(name);

  const result = items.find(({ kind }) => kind === 'returns' || kind === 'yields');
  for (const kind of ['returns', 'yields'] as const) {
    if (namesWith(staleness, `stale-${kind}`).length === 0) continue;
    if (!result || result.kind === kind) mending.replaceResult(kind, result);
    else if (entriesOf(mending.sections, result.kind).length > 0) mending.replaceResult(kind);
    else {
      // What was returned is now yielded, or the reverse, and its description still applies.
      const old = entriesOf(sections, kind).find(({ description }) => description);
      mending.replaceResult(kind, { ...result, text: old?.description ?? result.text });
    }
  }
  return mending.lines.join('\n');
}
