import { expect, test } from 'vitest';
import { read, readWithNotes } from '../../testing/sources';
import { rowToJson } from '../rows';

const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const rowOf = async (row) => (await read({ 'a.jsonl': jsonl(row) }))[0];
const ADD = 'def add(a, b):\n    return a + b';

test.each([
  ['code on one line', 'def total(xs): s = 0 for x in xs: s += x return s'],
  ['code that does not parse', 'def f(a):\n    x = = 1\n  return x\n)'],
  ['several functions', 'import os\ndef helper(): return 1\ndef main(): return helper()'],
  ['a decorator and a last comment', '@cache\ndef f():\n    return 1\n# done'],
  [
    'a class',
    'class A:\n    size = 1\n    def f(self):\n        """Its own."""\n    def g(self): pass',
  ],
])('a row with %s is read whole', async (_, code) => {
  expect(await rowOf({ code, docstring: 'Do it.' })).toMatchObject({ code, docstring: 'Do it.' });
});

test('of several docstrings, a row loses only the one that it is paired with', async () => {
  const helper = 'def helper():\n    """Help."""\n    return 1\n';
  const code = `${helper}def main():\n    """Run main."""\n    return helper()`;
  expect(await rowOf({ code, docstring: 'Run main.' })).toMatchObject({
    name: 'main',
    code: `${helper}def main():\n    return helper()`,
  });
});

test.each([[[]], [['"""Sum the values."""']]])(
  'a row of tokens keeps them all, less %j',
  async (own) => {
    const [header, body] = ['def total ( xs ) :', 's = 0 for x in xs : s += x return s'];
    const row = await rowOf({
      code_tokens: [...header.split(' '), ...own, ...body.split(' ')],
      docstring_tokens: ['Sum', 'the', 'values', '.'],
    });
    expect(row).toMatchObject({
      name: 'total',
      code: `${header} ${body}`,
      summary: 'Sum the values .',
    });
    expect(row.docstring).toMatch(/^Sum the values ?\.$/);
  },
);

test('what extract prints reads back as the same rows', async () => {
  const origin = { repo: 'a/b', path: 'c.py', partition: 'valid' };
  const rows = await read({
    'a.jsonl': jsonl(
      {
        ...origin,
        code: ADD,
        docstring: 'Add them.\n\nMore.',
        docstring_tokens: ['Add', 'them', '.'],
      },
      { ...origin, start: 'a = 1', code: 'del a', end: 'b = 2' },
      { ...origin, before: ADD, after: `${ADD} + 1`, commit: 'abc' },
    ),
  });
  expect(rows).toMatchObject(
    ['function', 'state', 'revision'].map((kind) => ({
      kind,
      project: 'a/b',
      split: 'validation',
    })),
  );
  expect(await read({ 'b.jsonl': jsonl(...rows.map(rowToJson)) })).toEqual(rows);
});

test.each([
  [
    { function: 'add', source: ADD, docstring: 'Add.' },
    'code from "source", docstring from "docstring", name from "function"',
  ],
  [
    { source: 'github', snippet: ADD, summary: 'Add.' },
    'code from "snippet", docstring from "summary"',
  ],
  [
    { source: 'https://a.example/?b=c', body: ADD, target: 1, nl: 'Add.' },
    'code from "body", docstring from "nl"',
  ],
  [
    { start: 10, end: 12, code: ADD.replace('\n', '\n    """Add."""\n') },
    'code from "code", line from "start"',
  ],
  [
    { old: true, new: false, code: ADD, docstring: '', doc: 'Add.' },
    'code from "code", docstring from "doc"',
  ],
])('content decides what the columns of %j mean, and they are named', async (row, columns) => {
  expect(await readWithNotes({ 'a.jsonl': jsonl(row) })).toMatchObject([
    { kind: 'note', reason: `read ${columns}` },
    { kind: 'function', name: 'add', code: ADD, docstring: 'Add.' },
  ]);
});

test('a column that only has the name of code is refused', async () => {
  expect(await rowOf({ function: 'add', docstring: 'Add.' })).toMatchObject({
    reason: expect.stringMatching(/no column of code/),
  });
});

const [A, B] = ['def a(): return 1', 'def b(): return 2'];
const RECORDS = [
  { code: A, docstring: 'One.' },
  { code: B, docstring: 'Two.' },
];
test.each([
  ['lists', { code: [A, B], docstring: ['One.', 'Two.'] }],
  ['columns', { code: { 0: A, 1: B }, docstring: { 0: 'One.', 1: 'Two.' } }],
  ['index', { ...RECORDS }],
  ['split', { columns: ['code', 'docstring'], index: [0, 1], data: RECORDS.map(Object.values) }],
  ['table', { schema: { fields: [{ name: 'code' }] }, data: RECORDS }],
])('JSON by %s gives a row for each function', async (_, document) => {
  expect(await read({ 'a.json': JSON.stringify(document) })).toMatchObject(RECORDS);
});

test("splits are known by a file's name, its folder's, a key or a cell", async () => {
  const row = jsonl(RECORDS[0]);
  const rows = await read({
    'd/all.json': JSON.stringify({ train: [RECORDS[0]], dev: [RECORDS[1]] }),
    'd/contest.jsonl': row,
    'd/marked-train.jsonl': jsonl({ ...RECORDS[0], split: 'Held-out' }),
    'd/python_valid_0.jsonl': row,
    'd/test/part-1.jsonl': row,
    'd/testSet.jsonl': jsonl({ ...RECORDS[0], split: 'train' }),
    'd/train-00000-of-00002.jsonl': row,
    'd/train_test.jsonl': row,
  });
  expect(rows.map(({ split }) => split ?? '-').join(' ')).toBe(
    'train validation - test validation test test train -',
  );
});

test('the one folder that holds all the data marks no split', async () => {
  expect(await read({ 'dev/rows.jsonl': jsonl(RECORDS[0]) })).toMatchObject([{ split: undefined }]);
});
