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
  const text = collapseSpace(generated);
  return splitIdentifiers ? text.replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()) : text;
}

const SECTION =
  /^\s*(:\w+[^:\n]*:(?!`)|@\w+|>>>|(Args|Arguments|Parameters|Returns|Yields|Raises|Examples?):?\s*$)/m;

/** Up to the first blank line, or to a section that follows without one. */
export function firstParagraph(docstring: string): string {
  const [paragraph] = docstring.trim().split(/\n[ \t]*\n/, 1);
  return collapseSpace(paragraph.slice(0, SECTION.exec(paragraph)?.index));
}
