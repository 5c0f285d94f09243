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

const STRING = String.raw`"""(?:\\[^]|[^\\])*?(?:"""|$)|'''(?:\\[^]|[^\\])*?(?:'''|$)|"(?:\\\r?[^]|[^\\"\n])*"?|'(?:\\\r?[^]|[^\\'\n])*'?`;
const TOKEN = new RegExp(String.raw`${STRING}|#[^\r\n]*|\\\r?\n|\r?\n|[()[\]{}:]`, 'g');
/** No bracket can hold one, so a bracket that is never closed costs only its own function. */
const DEFINITION = /[ \t]*(async[ \t]+)?(def|class)[ \t]+\w/y;

export const blank = (text: string): string => ' '.repeat(text.length);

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
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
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
