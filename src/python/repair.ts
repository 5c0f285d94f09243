// Rewrites what the grammar cannot read, or could not hold in memory, so that the rest of the file
// parses. Every rewrite keeps the length, so positions in the tree are positions in the source.
import { CODE_CHARACTERS, FUNCTION_CHARACTERS } from './limits';
import { blank, logicalLines, type LogicalLine } from './lines';

/** Valid Python that the grammar lacks, and what it can read in its place. */
const WORKAROUNDS: [RegExp, string][] = [
  // A format that begins with an equals sign: f"{a:=^20}".
  [/(?<=\{[^{}]{1,200}:)=/g, '_'],
  // A starred display in a bare tuple: return *(1, 2), a.
  [/(?<=(?:\breturn|\byield|\bin|[=,]) *)\*(?= *[([{"'])/g, ' '],
  // Subscripts in a row in an annotation: A[int][str].
  [/\]\[/g, ','],
  // A lazy import: lazy from a import b.
  [/^lazy +import\b/g, 'import'],
  [/^lazy +from\b/g, 'from'],
  // Unpacking in a comprehension: {**a for a in b}, [*a for a in b].
  [/(?<=[([{]\s*)\*\*?(?=(?:[^,()]|\([^()]*\)){1,200}?\bfor\b)/g, ' '],
  // A plus sign in a pattern: case +1.
  [/(?<=^case\b(?:.*[([{,|=:])? *)\+/g, ' '],
  // A type parameter's default: def f[T = int]().
  [/(?<=^(?:async +)?(?:def|class|type) +\w+ *\[)(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])+/g, '_'],
];

/** A line with the least around it that makes it a program. */
function standingAlone(line: string): string {
  if (line.startsWith('@')) return `${line}\ndef f(): 0`;
  if (/^match\b.*:$/s.test(line)) return `${line}\n case 0: 0`;
  const whole = line.endsWith(':') ? `${line} 0` : line;
  if (/^el(if|se)\b/.test(line)) return `if 0: 0\n${whole}`;
  if (/^(except|finally)\b/.test(line)) return `try: 0\n${whole}`;
  if (/^try\b/.test(line)) return `${whole}\nfinally: 0`;
  return /^case\b(?! *[.=:]).*:/s.test(line) ? `match 0:\n ${whole}` : whole;
}

/** `fill` is one long name, so the node that it makes has all the text that it stands for. */
function padded(length: number, opening: string, closing: string): string {
  const fill = '_'.repeat(Math.max(0, length - opening.length - closing.length));
  return (opening + fill + closing).slice(0, length);
}

/** Lines of the same kind that say nothing, from the one that keeps the most. */
function stubsOf({ text, colon }: LogicalLine): string[] {
  const definition = /^(async +)?(def|class) +[\p{L}\p{N}_]+/u.exec(text)?.[0];
  const keyword = /^(?:(elif|except|match|case)|if|while|for|with|async)\b/.exec(text);
  const cut = colon === undefined ? text.length : colon + 1;
  const header = definition
    ? padded(cut, `${definition}(`, '):')
    : padded(cut, `${keyword?.at(1) ?? 'if'} `, ':');
  const rest = '_'.repeat(text.length - cut);
  const opensBlock = definition !== undefined || (keyword && colon !== undefined);
  return [
    ...(opensBlock ? [text.slice(0, cut) + rest, header + text.slice(cut), header + rest] : []),
    padded(text.length, text.startsWith('@') ? '@' : '', ''),
  ];
}

/** Each line as `rewrite` gives it. A comment after a decorator goes, as one at the margin ends the block. */
function rewritten(source: string, rewrite: (line: LogicalLine) => string): string {
  let result = '';
  let decorated = false;
  for (const line of logicalLines(source)) {
    const gap = source.slice(result.length, line.start);
    result += (decorated ? gap.replace(/#[^\r\n]*/g, blank) : gap) + rewrite(line);
    decorated = line.text.startsWith('@');
  }
  return result + source.slice(result.length);
}

/** A tree takes up to 150 times the memory of its text, so a large file's tables are left out of it. */
export function withoutData(source: string): string {
  if (source.length <= 2 * FUNCTION_CHARACTERS) return source;
  let code = 0;
  const kept = rewritten(source, (line) => {
    const { text, indented } = line;
    const isPlain =
      !/^(@|(async|def|class|if|elif|else|try|except|finally|for|while|with)\b)|:$/.test(text);
    if (isPlain && !indented) return blank(text);
    if (isPlain && text.length > FUNCTION_CHARACTERS) return '_'.repeat(text.length);
    code += text.length;
    return source.slice(line.start, line.end);
  });
  if (code > CODE_CHARACTERS)
    throw new Error(`the file's code is over the limit of ${CODE_CHARACTERS} characters`);
  return kept;
}

export interface Repaired {
  text: string;
  /** Where the lines begin that had to be given up. */
  lost: number[];
}

export function repair(source: string, isReadable: (code: string) => boolean): Repaired {
  const lost: number[] = [];
  const fits = (line: string) => isReadable(standingAlone(line));
  const text = rewritten(source, (line) => {
    let helped = line.text;
    if (fits(helped)) return helped;
    for (const [pattern, replacement] of WORKAROUNDS) {
      const next = helped.replace(pattern, ({ length }) => replacement.padEnd(length));
      if (next !== helped && fits((helped = next))) return helped;
    }
    lost.push(line.start);
    return stubsOf(line).find(fits) ?? line.text;
  });
  return { text, lost };
}
