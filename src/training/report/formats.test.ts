import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { toCsv, toLatex, toMarkdown } from './formats';

const tableOf = (...cells) => ({ title: 'T', header: cells.map(() => 'h'), rows: [cells] });

test('Markdown keeps markup as text', () => {
  expect(toMarkdown(tableOf('<b>a</b> | ![x](http://y)\n`z`'))).toContain(
    '| \\<b\\>a\\</b\\> \\| \\![x\\](http\\://y) \\`z\\` |',
  );
});

test('CSV keeps formulas as text, and numbers as numbers', () => {
  expect(Papa.parse(toCsv(tableOf('=SUM(A1)\nx', '@a', '-2+3', '-0.25'))).data[1]).toEqual([
    "'=SUM(A1)\nx",
    "'@a",
    "'-2+3",
    '-0.25',
  ]);
});

test('LaTeX keeps commands as text', () => {
  expect(toLatex(tableOf('\\input{a_b} 5% & ^^5c'))).toContain(
    '\\textbackslash{}input\\{a\\_b\\} 5\\% \\& \\textasciicircum{}\\textasciicircum{}5c \\\\',
  );
});
