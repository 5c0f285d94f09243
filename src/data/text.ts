// The one way in which code and summaries are turned into what a model reads and writes.

export const collapseSpace = (text: string): string => text.replace(/\s+/g, ' ').trim();

const WORD = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\P{L}\p{Lu}]+|\p{N}+/gu;

/** `parseHTTPHeader_v2` becomes parse, http, header, v, 2. Anything but letters and digits goes. */
export function identifierWords(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => word.toLowerCase());
}

/** With split identifiers every word follows a space, as in prose, so both use the same tokens. */
export function sourceText(code: string, splitIdentifiers: boolean): string {
  if (!splitIdentifiers) return collapseSpace(code);
  const spaced = code.replace(
    /[\p{L}\p{N}_]+/gu,
    (name) => ` ${identifierWords(name).join(' ') || name}`,
  );
  return ` ${collapseSpace(spaced)}`;
}

/** With split identifiers the first word loses its capital, so that it too can be copied. */
export function targetText(summary: string, splitIdentifiers: boolean): string {
  const text = collapseSpace(summary);
  return splitIdentifiers
    ? ` ${text.replace(/^\p{Lu}(?![\p{Lu}\p{N}_])/u, (capital) => capital.toLowerCase())}`
    : text;
}

/** Undoes `targetText`. */
export function outputText(generated: string, splitIdentifiers: boolean): string {
  // A model may write part of a character's bytes.
  const text = collapseSpace(generated.replaceAll('\uFFFD', ''));
  return splitIdentifiers ? text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()) : text;
}

const SECTION =
  /^\s*(:\w+[^:\n]*:(?!`)|@\w+|>>>|(Args|Arguments|Parameters|Returns|Yields|Raises|Examples?):?\s*$)/m;

/** Up to the first blank line, or to a section that follows without one. */
export function firstParagraph(docstring: string): string {
  const [paragraph] = docstring.trim().split(/\n[ \t]*\n/, 1);
  return collapseSpace(paragraph.slice(0, SECTION.exec(paragraph)?.index));
}

const LONG_SUMMARY_WORDS = 24;

/** Without reStructuredText, Epydoc or Markdown markup; and if it is long, its first sentence. */
export function plainSummary(summary: string): string {
  const plain = collapseSpace(
    summary
      .replace(/(?::[\w:]+:)?`+(?:~[\w.]*\.|[.~!])?([^`]*?)(?: ?<[^`>]*>)?`+_*/g, '$1')
      .replace(/\b[LCIB]\{(?:[\w.]*\.(?=\w))?([^{}]*?)(?: ?<[^}>]*>)?\}/g, '$1')
      .replace(/(?<![\w*])\*{1,2}(\w[^*]*)\*{1,2}/g, '$1')
      .replace(/ ?\[\w+\]_|[-=~]{4,}/g, ''),
  );
  return plain.split(' ').length > LONG_SUMMARY_WORDS
    ? plain.split(/(?<=[a-z)]{2}\.) (?=[A-Z])/, 1)[0]
    : plain;
}
