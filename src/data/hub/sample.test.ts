import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { madeUpFunctions } from '../../testing/madeUp';
import { Hub } from './client';
import { sampleHub } from './sample';
import { mockHub } from './testing/mockHub';

const functions = madeUpFunctions(3000);
const column = (name, value) => ({ name, data: functions.map(value) });
const files = {
  'datasets/a/b/resolve/main/train.parquet': parquetWriteBuffer({
    rowGroupSize: 100,
    columnData: [
      column('repo', (_, row) => `project${Math.floor(row / 100)}`),
      column('code', ({ whole }) => whole),
      column('docstring', ({ docstring }) => docstring),
      column('url', (_, row) =>
        Array.from({ length: 200 }, (_, at) => Math.imul(row + 1, at * 2654435761)).join(),
      ),
    ],
  }),
  'datasets/a/b/resolve/main/data.jsonl': Array.from(
    { length: 60_000 },
    (_, row) =>
      `${JSON.stringify({ start: `é = ${row}`, code: 'é += 1', end: `é = ${row + 1}` })}\n`,
  ).join(''),
};

let hub;
beforeEach(async () => (hub = await mockHub(files)));
afterEach(() => hub.close());

const sample = (path, count, seed = 1, name = 'a/b', place = undefined) =>
  sampleHub(
    new Hub(hub.url),
    { hub: name, revision: 'main', train: [] },
    [path],
    {
      count,
      seed,
      keep: (item) => item,
      afterBlock: async () => {},
    },
    place,
  );
const fetched = () => hub.sent.reduce((sum, { bytes }) => sum + bytes, 0);

test('a Parquet sample is seeded, spread over projects, free of docstrings, and fetches a part of the file', async () => {
  const rows = await sample('train.parquet', 100);
  expect(fetched()).toBeLessThan(Object.values(files)[0].byteLength / 4);
  expect(rows).toHaveLength(100);
  expect(new Set(rows.map(({ project }) => project)).size).toBeGreaterThanOrEqual(10);
  expect(rows.filter(({ code, docstring }) => code.includes(docstring))).toEqual([]);
  expect(await sample('train.parquet', 100)).toEqual(rows);
  expect(await sample('train.parquet', 100, 2)).not.toEqual(rows);
});

test('JSON Lines are sampled by range, and every line belongs to exactly one block', async () => {
  expect(await sample('data.jsonl', 500)).toHaveLength(500);
  expect(fetched()).toBeLessThan(Object.values(files)[1].length / 4);
  const rows = await sample('data.jsonl', 1e6);
  expect([rows.length, new Set(rows.map(({ start }) => start)).size]).toEqual([60_000, 60_000]);
});

test('overload, dropped connections and a server that ignores ranges change nothing', async () => {
  const rows = await sample('train.parquet', 30);
  const faults = [503, undefined, 'drop', undefined, 429];
  hub.fault = () => faults.shift();
  expect(await sample('train.parquet', 30)).toEqual(rows);
  hub.ignoresRanges = true;
  expect(await sample('train.parquet', 30)).toEqual(rows);
});

test('a wrong name and a missing file are told apart', async () => {
  await expect(sample('train.parquet', 1, 1, 'a/c')).rejects.toThrow(
    /name is wrong, or it is private/,
  );
  await expect(sample('test.parquet', 1)).rejects.toThrow(
    'The hub has no test.parquet in the data set a/b.',
  );
});

test('the wait that a rate limit gives is kept to', async () => {
  const asked = [];
  hub.fault = () =>
    asked.push(Date.now()) === 1
      ? { status: 429, headers: { RateLimit: '"resolvers";r=0;t=1' } }
      : undefined;
  expect(await sample('train.parquet', 1)).toHaveLength(1);
  expect(asked[1] - asked[0]).toBeGreaterThanOrEqual(1000);
});

test("a network's sign-in page is not taken for the file", async () => {
  const rows = await sample('data.jsonl', 5);
  const faults = [{ status: 200, body: '<!DOCTYPE html><title>Sign in</title>' }];
  hub.fault = () => faults.shift();
  expect(await sample('data.jsonl', 5)).toEqual(rows);
});

test('a sample that failed goes on from its place, to the same rows', async () => {
  const rows = await sample('train.parquet', 100);
  const whole = hub.sent.splice(0).length;
  const place = { blocks: [], taken: [] };
  hub.fault = () => (place.blocks.length === 6 ? 403 : undefined);
  await expect(sample('train.parquet', 100, 1, 'a/b', place)).rejects.toThrow(/refused/);
  [hub.fault, hub.sent.length] = [() => undefined, 0];
  expect(await sample('train.parquet', 100, 1, 'a/b', place)).toEqual(rows);
  expect(hub.sent.length).toBeLessThan(0.6 * whole);
});
