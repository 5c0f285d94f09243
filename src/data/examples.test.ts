import { expect, test } from 'vitest';
import { madeUpFunctions } from '../testing/madeUp';
import { buildCorpus } from './corpus';
import { atRandom, byEmbedding, byWords, chooseExamples } from './examples';

const pair = (path, code, more = {}) => ({
  project: 'p',
  path,
  name: path,
  code,
  summary: path,
  split: 'train',
  ...more,
});
const LONG =
  'def merge_tables(left, right, key):\n    rows = [a + b for a in left for b in right if a[key] == b[key]]\n    rows.sort(reverse=True)\n    print(len(rows), "rows were merged on", key)\n    return rows';
const query = pair('own.py', LONG, { split: 'validation' });
const pool = [
  ...Array.from({ length: 300 }, (_, n) =>
    pair('own.py', `def merge_tables(left, right, key): return rows${n}`),
  ),
  pair('copy.py', `${LONG} or None`),
  pair('elsewhere.py', 'def merge_tables(left, right, key): return rows', { project: 'q' }),
  pair('tested.py', 'def merge_tables(left, right, key): return rows', { split: 'test' }),
  pair('near.py', 'def merge_lists(left, right): return left + right'),
  pair('far.py', 'def close(key): pass', { split: 'validation' }),
];
const byLength = byEmbedding(async (codes) =>
  codes.map(({ length }) => Float32Array.of(Math.cos(length / 99), Math.sin(length / 99))),
);

test.each([
  ['TF-IDF', byWords, ['near.py', 'far.py']],
  ['an encoder', byLength, ['near.py', 'far.py']],
  ['chance', atRandom(1), expect.arrayContaining(['near.py', 'far.py'])],
])(
  "examples chosen by %s are never from a function's file, another project, a later split or a near copy",
  async (_, retriever, paths) => {
    const [chosen] = await chooseExamples([query], 'validation', pool, 3, retriever);
    expect(chosen.map(({ path }) => path)).toEqual(paths);
    expect(chosen).toHaveLength(2);
  },
);

test('the pool has whole splits, but no training function that copies a held-out one', () => {
  const pairs = madeUpFunctions(60).map(({ code, docstring }, row) =>
    pair(`${row}.py`, code, {
      summary: docstring,
      split: ['train', 'validation', 'test'][row % 3],
    }),
  );
  const copies = pairs
    .filter(({ split }) => split === 'test')
    .map((one) => ({ ...one, split: 'train' }));
  const settings = {
    train: 5,
    validation: 5,
    test: 20,
    seed: 1,
    removeDuplicates: true,
    perProject: null,
  };
  const { pool: found } = buildCorpus([...pairs, ...copies], { ...settings, pool: 1000 });
  expect(found.toSorted((a, b) => parseInt(a.path) - parseInt(b.path))).toEqual(pairs);
  expect(buildCorpus(pairs, { ...settings, pool: 7 }).pool).toHaveLength(7);
});
