// Writes a docstring's value as a literal.

export interface Surroundings {
  margin: string;
  newline: string;
  /** For a file that declares another encoding than UTF-8. */
  asciiOnly: boolean;
}

const unsafeIn = ({ asciiOnly }: Surroundings) =>
  asciiOnly ? /[^\n -~]/gu : /[^\n\P{C}]|[\u2028\u2029]/gu;

const escaped = (text: string, around: Surroundings, quote = '"') =>
  text
    .replace(new RegExp(`\\\\|${quote}(?=${quote}${quote}|${quote}?$)`, 'g'), '\\$&')
    .replace(unsafeIn(around), (one) => `\\U${one.codePointAt(0)?.toString(16).padStart(8, '0')}`);

/** Whether it stands for itself in a raw literal. */
const canBeRaw = (text: string, around: Surroundings) =>
  !/"""|'''|["'\\]$/.test(text) && !unsafeIn(around).test(text);

const indented = (lines: readonly string[], { margin, newline }: Surroundings) =>
  lines.map((line, at) => (at > 0 && line ? margin + line : line)).join(newline);

/** The closing quotes of several lines get a line of their own. */
export function literalOf(value: string, around: Surroundings): string {
  const isLong = value.includes('\n');
  const closed = isLong ? `${value}\n` : value;
  const isRaw = value.includes('\\') && canBeRaw(closed, around);
  const lines = (isRaw ? closed : escaped(closed, around)).split('\n');
  return `${isRaw ? 'r' : ''}"""${indented(lines, around)}${isLong ? around.margin : ''}"""`;
}

/**
 * Has `change` work on the text of a literal, without its margin. The lines that it leaves stay as
 * they are written. A literal that is not in triple quotes is returned whole.
 */
export function changeLiteral(
  literal: string,
  around: Surroundings,
  change: (text: string) => string,
): string {
  const parts = /^([ru]?)("""|''')(\s*)((?:(?!\2)[^])*?)(\s*)\2$/i.exec(literal);
  if (!parts) return literal;
  const [, prefix, quotes, opening, body, closing] = parts;
  const written = body.split(/\r\n?|\n/);
  const firstMargin = /[\r\n]([ \t]*)$/.exec(opening)?.[1];
  const margins = written.slice(1).flatMap((line) => /^[ \t]*(?=\S)/.exec(line) ?? []);
  const margin =
    [...margins, ...(firstMargin === undefined ? [] : [firstMargin])]
      .sort((a, b) => a.length - b.length)
      .at(0) ?? around.margin;
  const before = written.map((line, at) => (at === 0 ? line : line.slice(margin.length)));
  const after = change(before.join('\n')).trimEnd().split('\n');

  const isNew = (line: string) => !before.includes(line);
  const newText = `${after.filter(isNew).join('\n')}\n`;
  const wasRaw = /r/i.test(prefix);
  const becomesRaw = newText.includes('\\') && !body.includes('\\') && canBeRaw(newText, around);
  // A renamed entry is a new line that is written already.
  const needsEscapes =
    !wasRaw && !becomesRaw && !before.some((line) => line.includes('\\') && !after.includes(line));
  const lines = after.map((line) =>
    isNew(line) && needsEscapes ? escaped(`${line}\n`, around, quotes[0]).slice(0, -1) : line,
  );
  const text = indented(lines, { ...around, margin });
  const isShort = lines.length === 1 && !/["'\\]$/.test(text);
  return `${becomesRaw ? 'r' : prefix}${quotes}${isShort ? text : opening + text + closing}${quotes}`;
}
