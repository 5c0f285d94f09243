// Python's logical lines: a statement or a block's header each, however many lines of text it takes.

export interface LogicalLine {
  start: number;
  /** Before any comment that follows. */
  end: number;
  /** The same length as in the source, with spaces for the comments and line breaks between tokens. */
  text: string;
  indented: boolean;
  /** Where in `text` the first colon outside brackets stands. */
  colon?: number;
}

/** No bracket can hold one, so a bracket that is never closed costs only its own function. */
const DEFINITION = /[ \t]*(async[ \t]+)?(def|class)[ \t]+\w/y;

export const blank = (text: string): string => ' '.repeat(text.length);

/** One pattern for a whole string would overflow the stack on megabytes of data. */
function endOfString(source: string, from: number, quote: string): number {
  const stop = new RegExp(
    String.raw`\\\r?[^]|${quote}${quote.length === 1 ? '|(?=\r?\n)' : ''}`,
    'g',
  );
  stop.lastIndex = from;
  for (let found; (found = stop.exec(source));)
    if (!found[0].startsWith('\\')) return stop.lastIndex;
  return source.length;
}

/** Strings, comments, line breaks, brackets and colons. */
function* tokensOf(source: string): Generator<{ token: string; index: number }> {
  const opening = /"""|'''|["'()[\]{}:]|#[^\r\n]*|\\?\r?\n/g;
  for (let found; (found = opening.exec(source));) {
    if (/^["']/.test(found[0]))
      opening.lastIndex = endOfString(source, opening.lastIndex, found[0]);
    yield { token: source.slice(found.index, opening.lastIndex), index: found.index };
  }
}

export function* logicalLines(source: string): Generator<LogicalLine> {
  let from = 0;
  let text = '';
  let depth = 0;
  let colon: number | undefined;
  function* finish(next: number): Generator<LogicalLine> {
    const margin = text.length - text.trimStart().length;
    const own = text.trim();
    const start = from + margin;
    if (own)
      yield {
        start,
        end: start + own.length,
        text: own,
        indented: /[ \t]/.test(source.charAt(start - 1)),
        colon: colon === undefined ? undefined : colon - margin,
      };
    [from, text, depth, colon] = [next, '', 0, undefined];
  }
  for (const { token, index } of tokensOf(source)) {
    text += source.slice(from + text.length, index);
    const after = (DEFINITION.lastIndex = index + token.length);
    if (/^\r?\n/.test(token) && (depth <= 0 || DEFINITION.test(source))) {
      yield* finish(after);
      continue;
    }
    if (token === ':' && depth === 0) colon ??= text.length;
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    text += /^[#\\\r\n]/.test(token) ? blank(token) : token;
  }
  text += source.slice(from + text.length);
  yield* finish(source.length);
}
