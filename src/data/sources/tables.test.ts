import * as fc from 'fast-check';
import { gzipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { bytesOf, read, SEEDED } from '../../testing/sources';

const ROWS = [
  { code: 'def greet(name):\n    return "héllo; " + name, 1', docstring: 'Say "hello", politely.' },
  { code: 'def one():\n    """Give one."""\n    return 1', docstring: 'Give one.' },
];
const EXPECTED = [
  ['greet', ROWS[0].code, ROWS[0].docstring],
  ['one', 'def one():\n    return 1', 'Give one.'],
];

const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const csv = (options = {}) => Papa.unparse(ROWS, { newline: '\n', ...options });
const contents = (items) =>
  items.map((item) => (item.kind === 'function' ? [item.name, item.code, item.docstring] : item));
const SAVED = {
  clean: (text) => text,
  'with a BOM': (text) => `\uFEFF${text}`,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'with blank lines around': (text) => `\n\n${text}\n\n`,
  'with other letter case': (text) =>
    text.replace(/\bcode\b/g, 'Code').replace(/\bdocstring\b/g, 'DOCSTRING'),
};
const TEXTS = {
  'rows.jsonl': jsonl(ROWS),
  'rows.json': JSON.stringify(ROWS, null, 2),
  'wrapped.json': JSON.stringify({ version: 1, data: ROWS }),
  'list.jsonl': JSON.stringify(ROWS, null, 2),
  'lines.json': jsonl(ROWS),
  'rows.csv': csv(),
  'semicolons.csv': csv({ delimiter: ';' }),
  'titled.CSV': `Functions, as exported\n\n${csv()}`,
  'rows.tsv': csv({ delimiter: '\t' }),
};

test.each(Object.keys(TEXTS).flatMap((name) => Object.keys(SAVED).map((how) => [name, how])))(
  '%s %s reads as the clean file does',
  async (name, how) => {
    expect(contents(await read({ [name]: SAVED[how](TEXTS[name]) }))).toEqual(EXPECTED);
  },
);

test('gzipped JSON Lines and Parquet read the same too', async () => {
  const parquet = parquetWriteBuffer({
    columnData: ['code', 'docstring'].map((name) => ({
      name: name.toUpperCase(),
      data: ROWS.map((row) => row[name]),
    })),
  });
  expect(
    contents(await read({ 'a.jsonl.gz': gzipSync(bytesOf(jsonl(ROWS))), 'b.parquet': parquet })),
  ).toEqual([...EXPECTED, ...EXPECTED]);
});

test('a broken row is reported by line, and the rest load', async () => {
  const [first, second] = jsonl(ROWS).split('\n');
  expect(contents(await read({ 'a.jsonl': `${first}\n\n{"code": \n${second}` }))).toEqual([
    EXPECTED[0],
    { kind: 'broken', path: 'a.jsonl', line: 3, reason: 'the line is not valid JSON' },
    EXPECTED[1],
  ]);
  expect((await read({ 'a.csv': `${csv()}\nx,y,z` })).at(-1)).toMatchObject({
    line: 7,
    reason: 'the row has 3 fields where the header has 2',
  });
});

test('unknown columns are named, and can be mapped', async () => {
  const files = { 'a.csv': csv().replace('code,docstring', 'Quelltext,Erklärung') };
  expect(await read(files)).toMatchObject([
    { reason: expect.stringContaining('among "Quelltext", "Erklärung"') },
  ]);
  expect(
    contents(await read(files, { columns: { code: 'quelltext', docstring: 'Erklärung' } })),
  ).toEqual(EXPECTED);
});

test.each([
  ['a.csv', Buffer.from(csv(), 'latin1'), /not UTF-8/],
  ['a.jsonl.gz', gzipSync(bytesOf(jsonl(ROWS))).slice(0, 40), /cut short/],
  ['a.parquet', 'PAR1', /cannot be read as Parquet/],
  ['a.json', '[{', /not valid JSON/],
  ['a.jsonl', '', /no rows/],
  ['a.xlsx', 'x', /not a kind of file/],
])('%s that cannot be read names the cause', async (name, content, cause) => {
  expect((await read({ [name]: content })).at(-1)).toMatchObject({
    kind: 'broken',
    path: name,
    reason: expect.stringMatching(cause),
  });
});

test('any docstring survives every text format', () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom(...'a,;"\t\n|é\\\' '), maxLength: 30 }),
      fc.constantFrom(',', ';', '\t'),
      async (text, delimiter) => {
        const rows = [{ code: 'def f(): pass', docstring: `x${text}x` }];
        const items = await read({
          'a.csv': Papa.unparse(rows, { delimiter }),
          'a.jsonl': jsonl(rows),
        });
        expect(items.map(({ docstring }) => docstring)).toEqual([
          rows[0].docstring,
          rows[0].docstring,
        ]);
      },
    ),
    SEEDED,
  ));

test('random bytes never throw, and are never passed over in silence', () =>
  fc.assert(
    fc.asyncProperty(
      fc.uint8Array({ maxLength: 600 }),
      fc.constantFrom('csv', 'json', 'jsonl', 'jsonl.gz', 'parquet', 'zip', 'tar.gz', 'tar'),
      async (bytes, extension) => {
        expect((await read({ [`a.${extension}`]: bytes })).map(({ kind }) => kind)).toContain(
          'broken',
        );
      },
    ),
    SEEDED,
  ));
