// Tables as LaTeX that fits the text of an A4 page. Whatever a cell holds stays text.
import { collapseSpace } from '../../data/text';
import type { TextTable } from './tables';

export const LATEX_PREAMBLE = '% Needs \\usepackage{graphicx}.';

/** With two lines to a row, more would run off the page. */
const ROWS_PER_TABLE = 24;
const HEADER_CHARACTERS = 12;
const NAME_CHARACTERS = 24;

const ESCAPES: Partial<Record<string, string>> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '±': '$\\pm$',
  '−': '$-$',
};

/** pdflatex stops at a character that its fonts lack, so such a one is given by its number. */
const UNTYPESET = /[^ -~À-ÏÑ-Ýß-ïñ-ýÿ±−–—‘’“”]/gu;

const escaped = (text: string) =>
  collapseSpace(text)
    .replace(UNTYPESET, (sign) => `(U+${sign.codePointAt(0)?.toString(16).toUpperCase()})`)
    .replace(/[\\~^<>|[\]*±−{}$&#%_]/g, (sign) => ESCAPES[sign] ?? `\\${sign}`)
    .replace(/(?<![\w-])-(?=\d)/g, '$-$');

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of collapseSpace(text).split(/(?<= |[a-z]\.(?=[a-z]))/i)) {
    const last = lines.at(-1);
    if (last !== undefined && (last + word).trimEnd().length <= width)
      lines[lines.length - 1] += word;
    else lines.push(word);
  }
  return lines;
}

function stacked(lines: string[], side: 'l' | 'r'): string {
  if (lines.length < 2) return escaped(lines.join(''));
  return `\\begin{tabular}[t]{@{}${side}@{}}${lines.map(escaped).join(' \\\\ ')}\\end{tabular}`;
}

/** An interval goes under its figure. */
const bodyCell = (text: string, column: number) =>
  column === 0 ? stacked(wrapped(text, NAME_CHARACTERS), 'l') : stacked(text.split(/ (?=\[)/), 'r');

const headerCell = (text: string, column: number) =>
  stacked(wrapped(text, HEADER_CHARACTERS), column === 0 ? 'l' : 'r');

function float(caption: string, header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `${cells.join(' & ')} \\\\`;
  return [
    '\\begin{table}',
    '\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}',
    `\\caption{${escaped(caption)}}`,
    '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `\\begin{tabular}{l${'r'.repeat(header.length - 1)}}`,
    '\\hline',
    line(header.map(headerCell)),
    '\\hline',
    ...rows.map((cells) => line(cells.map(bodyCell))),
    '\\hline',
    '\\end{tabular}}',
    '\\end{table}\n',
  ].join('\n');
}

/** A long table becomes several. */
export function toLatex({ title, header, rows, note = '' }: TextTable): string {
  const floats: string[] = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_TABLE) {
    const caption = start === 0 ? `${title}. ${note}` : `${title}, continued.`;
    floats.push(float(caption, header, rows.slice(start, start + ROWS_PER_TABLE)));
  }
  return floats.join('\n');
}
