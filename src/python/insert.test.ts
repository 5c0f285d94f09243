import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { insertDocstrings, listDefinitions } from './insert';
import { loadParser } from './parser';
import { composeDocstring, detectStyle, STYLES } from './styles';

const parse = await loadParser();
const insert = (text, value = 'Do it.') =>
  insertDocstrings(
    parse,
    text,
    new Map(
      listDefinitions(parse, text)
        .filter(({ signature }) => signature)
        .map(({ index }) => [index, value]),
    ),
  );

test.each([
  [
    'a multi-line signature',
    'def f(\n  a: "x:",\n) -> int:  # note\n  # why\n  return a',
    'def f(\n  a: "x:",\n) -> int:  # note\n  """Do it."""\n  # why\n  return a',
  ],
  [
    'a one-line body',
    'class A:\n  def f(s): a = 1; return a\n',
    'class A:\n  def f(s):\n    """Do it."""\n    a = 1; return a\n',
  ],
  ['a continued line', 'def f(): \\\n  return 1\n', 'def f():\n    """Do it."""\n    return 1\n'],
  [
    'nesting and decorators',
    '@a\ndef f():\n @b\n def g():\n  pass\n',
    '@a\ndef f():\n """Do it."""\n @b\n def g():\n  """Do it."""\n  pass\n',
  ],
  [
    'tabs, CRLF and a BOM',
    '\uFEFFdef f():\r\n\tpass\r\ndef g(): pass\r\n',
    '\uFEFFdef f():\r\n\t"""Do it."""\r\n\tpass\r\ndef g():\r\n\t"""Do it."""\r\n\tpass\r\n',
  ],
  ['lone CRs', 'def f():\r  pass\r', 'def f():\r  """Do it."""\r  pass\r'],
  [
    'a type comment',
    'def f(a):\n  # type: (int) -> int\n  return a\n',
    'def f(a):\n  # type: (int) -> int\n  """Do it."""\n  return a\n',
  ],
  ['an existing docstring, even an empty one', 'def f():\n  ""\n', 'def f():\n  ""\n'],
  ['an overload', '@overload\ndef f(): ...\n', '@overload\ndef f(): ...\n'],
])('insertion handles %s', (_, before, after) => expect(insert(before)).toBe(after));

test('any summary reads back as it was given', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a"\\\'é\0{') }), (text) => {
      expect(listDefinitions(parse, insert('def f():\n    pass\n', `x${text}`))[0].docstring).toBe(
        `x${text}`,
      );
    }),
    SEEDED,
  );
});

test('a file that declares another encoding gets only ASCII', () => {
  expect(insert('# coding: latin-1\ndef f():\n  pass', 'Café.')).toContain('"""Caf\\U000000e9."""');
});

test('a file with a syntax error is refused', () => {
  expect(() => insert('def f():\n  pass\nx = (')).toThrow(/line 3 cannot be parsed/);
});

const SOURCE = `class A:
    def fetch(self, url: str, /, *parts, tries=3, **more: int) -> bytes:
        def inner():
            yield 1
            raise KeyError
        if not url:
            raise errors.BadUrl(url) from None
        raise problem
        return body`;
const { signature } = listDefinitions(parse, SOURCE)[0];

test.each([
  [
    'google',
    'Args:\n    url (str):\n    *parts:\n    tries: Defaults to 3.\n    **more (int):\n\nReturns:\n    bytes: ``body``\n\nRaises:\n    errors.BadUrl:',
  ],
  [
    'numpy',
    'Parameters\n----------\nurl : str\n*parts\ntries\n    Defaults to 3.\n**more : int\n\nReturns\n-------\nbytes\n    ``body``\n\nRaises\n------\nerrors.BadUrl',
  ],
  [
    'sphinx',
    ':param url:\n:type url: str\n:param parts:\n:param tries: Defaults to 3.\n:param more:\n:type more: int\n:returns: ``body``\n:rtype: bytes\n:raises errors.BadUrl:',
  ],
])("%s sections come from the function's own syntax", (style, sections) => {
  expect(composeDocstring('Fetch.', signature, style)).toBe(`Fetch.\n\n${sections}`);
});

test('a generator yields, and a static method keeps its first parameter', () => {
  const [{ signature: own }] = listDefinitions(
    parse,
    'class A:\n @staticmethod\n def f(rows) -> Iterator[Row]:\n  yield from rows',
  );
  expect(composeDocstring('Go.', own, 'google')).toBe(
    'Go.\n\nArgs:\n    rows:\n\nYields:\n    Row',
  );
});

test.each(STYLES)('the %s style is recognised', (style) => {
  expect(detectStyle(['Plain.', composeDocstring('Fetch.', signature, style)])).toBe(style);
});
