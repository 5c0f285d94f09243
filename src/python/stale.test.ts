import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { listDefinitions } from './definitions';
import { insertDocstrings } from './insert';
import { STYLES, USUAL_LAYOUT } from './layout';
import { mendDocstring } from './mend';
import { loadParser } from './parser';
import { composeDocstring } from './styles';

const parse = await loadParser();
const define = (header, docstring, body = 'return 1') =>
  `def f${header}:\n    """${docstring.replace(/\n(?=.)/g, '\n    ')}\n    """\n    ${body}\n`;
const staleIn = (text) => listDefinitions(parse, text).functions.find(({ staleness }) => staleness);
const findings = (text) =>
  staleIn(text)?.staleness.mismatches.map(({ code, name }) => `${code} ${name}`.trim()) ?? [];

function mend(text, descriptions = { 'parameter c': 'New.' }) {
  const { index, staleness } = staleIn(text);
  const change = (docstring) => mendDocstring(docstring, staleness, descriptions, USUAL_LAYOUT, 4);
  return insertDocstrings(parse, text, new Map([[index, change]]));
}

const RETURNS = 'Go.\n\nReturns:\n    The rows.';
const YIELDS = 'Go.\n\nYields:\n    A row.';

test.each([
  [
    'a parameter that is gone, and one that is new',
    ['(a, c)', 'Go.\n\nArgs:\n    a: A.\n    b: B.'],
    ['stale-parameter b', 'undocumented-parameter c'],
  ],
  ['no sections', ['(a)', 'Go with b.\n\nExample:\n    b: 1'], []],
  ['a Returns section alone', ['(a)', RETURNS], ['undocumented-parameter a']],
  ['keywords that **kwargs takes', ['(a, **kwargs)', 'Go.\n\n:param a: A.\n:param b: B.'], []],
  ['stars left off', ['(*args)', 'Go.\n\n:param args: All.'], []],
  ['a section in prose', ['(a)', 'Go.\n\nParameters\n----------\nSee the other function.'], []],
  ['nothing returned', ['()', RETURNS, 'print(1)'], ['stale-returns']],
  ['nothing returned, as it says', ['()', 'Go.\n\nReturns:\n    None', 'print(1)'], []],
  ['a value where it says None', ['()', 'Go.\n\nReturns:\n    None'], ['stale-returns']],
  ['an abstract body', ['()', RETURNS, 'raise NotImplementedError'], []],
  ['a generator said to return', ['()', RETURNS, 'yield 1'], ['stale-returns']],
  [
    'a generator said to return one',
    ['()', 'Go.\n\nReturns:\n    An iterator of rows.', 'yield 1'],
    [],
  ],
  ['a list said to be yielded', ['()', YIELDS, 'return [1]'], ['stale-yields']],
  ['an iterator that is passed on', ['() -> Iterator[int]', YIELDS, 'return rows'], []],
])('a docstring with %s', (_, parts, expected) =>
  expect(findings(define(...parts))).toEqual(expected),
);

test("a class's parameters are its constructor's", () => {
  const text =
    'class A:\n    """It.\n\n    Args:\n        b: B.\n    """\n    def __init__(self, c): pass\n';
  expect(mend(text)).toBe(text.replace('b: B.', 'c: New.'));
});

test.each([
  [
    'Google',
    'Args:\n  a (int): A,\n    at length.\n  b (int): B.\n\nNote:\n  Kept.',
    'Args:\n  a (int): A,\n    at length.\n  c (str): New.\n\nNote:\n  Kept.',
  ],
  [
    'NumPy',
    'Parameters\n----------\na, b\n    Both.',
    'Parameters\n----------\na\n    Both.\nc\n    New.',
  ],
  [
    'Sphinx',
    ':param b: B.\n:type b: int\n:param a: A.\n:type a: int\n:return: It.',
    ':param a: A.\n:type a: int\n:param c: New.\n:type c: str\n:return: It.',
  ],
  [
    'no parameters',
    'Returns:\n    It.',
    'Args:\n    a (int): The a.\n    c (str): New.\n\nReturns:\n    It.',
  ],
])('mending keeps every other word: %s', (_, before, after) => {
  const file = (sections) => define('(a: int, c: str)', `Go.\n\n${sections}`);
  expect(mend(file(before))).toBe(file(after));
});

test('a renamed parameter keeps its description', () => {
  const file = (name) =>
    define('(file_path)', `Read \`${name}\`.\n\n:param str ${name}: The path to read.`);
  expect(mend(file('path'))).toBe(file('file_path'));
});

test('what is now yielded keeps its description, and a section that cannot hold goes', () => {
  expect(mend(define('()', RETURNS, 'yield 1'))).toBe(
    define('()', 'Go.\n\nYields:\n    The rows.', 'yield 1'),
  );
  expect(mend(define('()', RETURNS, 'print(1)'))).toBe('def f():\n    """Go."""\n    print(1)\n');
});

test('mending keeps quotes, escapes and line endings', () => {
  const file = (entry) => `def f(c):\r\n\t'''\r\n\tSplit at \\\\n.\r\n\r\n\t${entry}\r\n\t'''\r\n`;
  expect(mend(file(':param b: B.'))).toBe(file(':param c: New.'));
});

test.each(STYLES)('whatever parameters change, a mended %s docstring is not stale', (style) => {
  const names = fc.shuffledSubarray(['path', 'file_path', 'n', 'é', 'rows', 'row_count']);
  fc.assert(
    fc.property(names, names, (old, now) => {
      const frame = {
        parameters: old.map((name) => ({ name, type: 'int' })),
        returns: { type: 'int' },
        raises: [],
      };
      const docstring = composeDocstring({ text: 'Go.' }, frame, { ...USUAL_LAYOUT, style });
      const text = define(`(${now.join(', ')})`, docstring);
      expect(staleIn(text) === undefined).toBe(String(old.toSorted()) === String(now.toSorted()));
      if (staleIn(text)) expect(findings(mend(text))).toEqual([]);
    }),
    SEEDED,
  );
});
