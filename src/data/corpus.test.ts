import { expect, test } from 'vitest';
import { madeUpFunctions } from '../testing/madeUp';
import { buildCorpus, leakDetector } from './corpus';
import { copyDetector } from './duplicates';
import { byTfIdf, positiveFinder } from './mining';
import { firstParagraph, plainSummary } from './text';

const SETTINGS = {
  train: 1000,
  validation: 100,
  test: 100,
  seed: 1,
  removeDuplicates: true,
  perProject: null,
  plainSummaries: false,
};
const pairsIn = (projects) =>
  madeUpFunctions(400).map(({ name, code, docstring }, row) => ({
    name,
    code,
    summary: docstring,
    project: `p${row % projects}`,
    path: `f${row % 40}.py`,
  }));
const LONG = `def f(items):\n${Array.from({ length: 12 }, (_, line) => `    total${line} = items[${line}] * weight${line}\n`).join('')}`;

test.each([
  [20, 'project', 'project'],
  [1, 'file', 'path'],
])('%i projects are split by %s', (projects, unit, key) => {
  const corpus = buildCorpus(pairsIn(projects), SETTINGS);
  const groups = [corpus.train, corpus.validation, corpus.test].map((pairs) => [
    ...new Set(pairs.map((pair) => pair[key])),
  ]);
  expect(corpus.unit).toBe(unit);
  expect(new Set(groups.flat()).size).toBe(groups.flat().length);
  expect(leakDetector(corpus)(corpus.test[0])).toBe(true);
  expect(leakDetector(corpus)(corpus.train[0], corpus.train[0].code)).toBe(false);
});

test.each(['test', 'validation'])(
  'rows marked as %s stay there when they are the only ones marked',
  (split) => {
    const pairs = pairsIn(20).map((pair) => (pair.project === 'p3' ? { ...pair, split } : pair));
    const corpus = buildCorpus(pairs, SETTINGS);
    for (const name of ['train', 'validation', 'test'])
      expect(new Set(corpus[name].map(({ project }) => project === 'p3')), name).toEqual(
        new Set([name === split]),
      );
  },
);

test('data that is all held out is refused', () => {
  const pairs = pairsIn(20).map((pair) => ({ ...pair, split: 'test' }));
  expect(() => buildCorpus(pairs, SETTINGS)).toThrow(/nothing to train on/);
});

test('copies and near copies of held-out functions leave the training split, and are counted', () => {
  const row = (code, split) => ({
    name: 'f',
    code,
    summary: 'Sum.',
    project: split,
    path: '',
    split,
  });
  const pairs = [
    row(LONG, 'test'),
    row('def g(): return 2', 'validation'),
    row(LONG.replaceAll('    ', '\t'), 'train'),
    row(LONG.replace('def f', 'def h'), 'train'),
    row('def k(x): pass', 'train'),
  ];
  expect(buildCorpus(pairs, SETTINGS)).toMatchObject({
    train: [pairs[4]],
    dropped: { 'a copy or near copy of a held-out function': 2 },
  });
  expect(buildCorpus(pairs, { ...SETTINGS, removeDuplicates: false }).train).toHaveLength(3);
  expect(copyDetector([LONG])(LONG.slice(0, LONG.length / 2))).toBe(false);
});

test('no project gives more than its share, and test references stay as written', () => {
  const corpus = buildCorpus(
    pairsIn(20).map((pair) => ({ ...pair, summary: 'Use `x`.' })),
    { ...SETTINGS, perProject: 3, plainSummaries: true },
  );
  expect(corpus.train).toHaveLength(3 * 16);
  expect([corpus.train[0].summary, corpus.test[0].summary]).toEqual(['Use x.', 'Use `x`.']);
});

test('a positive has a close summary, is no copy, and comes from another project if it can', () => {
  const pair = (project, code, summary) => ({ project, code, summary });
  const pairs = [
    pair(
      'a',
      'def read_config(path): return json.load(open(path))',
      'Read the configuration file.',
    ),
    pair(
      'b',
      'def read_config(path): return json.load(open(path))',
      'Read the configuration file.',
    ),
    pair('a', 'def config(name): return yaml.load(open(name))', 'Read the configuration file.'),
    pair('c', 'def settings(path): return toml.parse(path)', 'Read the configuration file'),
    pair('d', 'def read(path): return path', 'Paint every wall green.'),
  ];
  expect([0, 4].map(positiveFinder(pairs, byTfIdf(pairs)))).toEqual([3, undefined]);
});

test.each([
  ['Return a :class:`~pkg.Frame` of ``rows``.', 'Return a Frame of rows.'],
  [
    'Call L{twisted.internet.Deferred} with C{None}, **once** [1]_.',
    'Call Deferred with None, once.',
  ],
  ['Pass *args on.', 'Pass *args on.'],
])('%s is plainly %s', (marked, plain) => expect(plainSummary(marked)).toBe(plain));

test('a first paragraph ends at a blank line or a section', () => {
  expect(
    ['Add\n  up.\n\nMore.', 'Add up.\n:param x: one', 'Add up.\nArgs:\n  x: one'].map(
      firstParagraph,
    ),
  ).toEqual(['Add up.', 'Add up.', 'Add up.']);
});
