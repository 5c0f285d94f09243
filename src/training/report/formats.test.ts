import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { tableCsv, toCsv, toMarkdown } from './formats';
import { toLatex } from './latex';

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

test('a table as CSV has one number to a cell', () => {
  const table = {
    header: ['System', 'BLEU'],
    rows: [
      ['1.5', '-0.30 ± 0.10 [-0.97, 0.36]'],
      ['b', '2.00'],
    ],
    figures: true,
  };
  expect(tableCsv(table)).toBe(
    'System,BLEU,BLEU sd,BLEU low,BLEU high\r\n1.5,-0.30,0.10,-0.97,0.36\r\nb,2.00,,,\r\n',
  );
});

test('LaTeX keeps commands as text', () => {
  expect(toLatex(tableOf('\\input{a_b} 5% & ^^5c'))).toContain(
    '\\textbackslash{}input\\{a\\_b\\} 5\\% \\& \\textasciicircum{}\\textasciicircum{}5c \\\\',
  );
});
