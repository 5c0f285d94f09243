// The value of a string literal, and of a docstring as `ast.get_docstring` gives it.

const ESCAPES: Partial<Record<string, string>> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** `\N{NAME}` stays as written: reading it would take Unicode's table of names. */
function unescape(body: string): string {
  return body.replace(
    /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([^]))/g,
    (whole, octal?: string, hex?: string, other: string = '') => {
      if (octal) return String.fromCodePoint(parseInt(octal, 8));
      return hex ? String.fromCodePoint(parseInt(hex.slice(1), 16)) : (ESCAPES[other] ?? whole);
    },
  );
}

/** Undefined for bytes and for formatted strings, neither of which can be a docstring. */
export function literalValue(literal: string): string | undefined {
  const match = /^([ru]{0,2})("""|'''|"|')/i.exec(literal);
  if (!match) return undefined;
  const body = literal.slice(match[0].length, -match[2].length).replace(/\r\n?/g, '\n');
  return /r/i.test(match[1]) ? body : unescape(body);
}

function expandTabs(line: string): string {
  return line.split('\t').reduce((done, next) => done + ' '.repeat(8 - (done.length % 8)) + next);
}

/** Removes the margin that a docstring's lines share, and blank lines at its ends. */
export function cleanDocstring(value: string): string {
  const [first, ...rest] = value.split('\n').map(expandTabs);
  const indents = rest.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const margin = indents.length > 0 ? indents.reduce((a, b) => Math.min(a, b)) : 0;
  const lines = [first.trimStart(), ...rest.map((line) => line.slice(margin))];
  return lines
    .slice(Math.max(0, lines.findIndex(Boolean)), lines.findLastIndex(Boolean) + 1)
    .join('\n');
}
