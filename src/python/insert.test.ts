import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { listDefinitions } from './definitions';
import { insertDocstrings } from './insert';
import { loadParser } from './parser';
import { repair } from './repair';

const parse = await loadParser();
const insert = (text, value = 'Do it.') =>
  insertDocstrings(
    parse,
    text,
    new Map(
      listDefinitions(parse, text)
        .functions.filter(({ signature, scope }) => signature && !scope)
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
  [
    'a one-line body after a deeper block',
    'class A:  # note\n  if x:\n    y = 1\n  def f(s): pass\n',
    'class A:  # note\n  if x:\n    y = 1\n  def f(s):\n    """Do it."""\n    pass\n',
  ],
  ['a continued line', 'def f(): \\\n  return 1\n', 'def f():\n    """Do it."""\n    return 1\n'],
  [
    'nesting and decorators',
    '@a\ndef f():\n @b\n def g():\n  pass\n',
    '@a\ndef f():\n """Do it."""\n\n @b\n def g():\n  """Do it."""\n  pass\n',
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
      expect(
        listDefinitions(parse, insert('def f():\n    pass\n', `x${text}`)).functions[0].docstring,
      ).toBe(`x${text}`);
    }),
    SEEDED,
  );
});

test('a file that declares another encoding gets only ASCII', () => {
  expect(insert('# coding: latin-1\ndef f():\n  pass', 'Café.')).toContain('"""Caf\\U000000e9."""');
});

test.each([
  [
    'a comment at the margin after a decorator',
    'class A:\n    @staticmethod\n# note\n    def f():\n        return A()',
  ],
  ['a line that runs on at the margin', 'def f(a):\n    x = (a.\n  real)\n    return (x +\n1)'],
  ['a format that begins with =', 'def f(a):\n    return f"{a:=^20}"'],
  ['a starred display', 'def f(a):\n    return *(1, 2), a'],
  ['lazy imports', 'lazy import os\nlazy from .a import b\ndef f(a):\n    return a'],
  [
    'unpacking in a comprehension',
    'def f(a):\n    return {**g(b, 1) for b in a}, [*b for b in a], {**a, 1: 2}',
  ],
  ['a plus sign in a pattern', 'def f(a):\n    match a:\n        case +1 | [+2, 1+2j]: pass'],
  ['subscripts in a row', 'def f(a: A[int][str]):\n    return a'],
  ["a type parameter's default", 'def f[T: str = str, U = int](a: T = 1):\n    return a'],
])('valid Python with %s is documented', (_, code) => {
  const text = `${code}\n\n\ndef plain(a):\n    return a\n`;
  const { functions, errorLine } = listDefinitions(parse, text);
  expect(errorLine).toBeUndefined();
  expect(functions[1].line).toBe(code.split('\n').length + 3);
  const result = insert(text);
  expect(result.match(/Do it/g)).toHaveLength(2);
  expect(result.replace(/ *"""Do it."""\n/g, '')).toBe(text);
});

test('a repair shows in nothing that is read from the code', () => {
  const source = 'def f(a: A[int][str]):\n    return (a,  # first\n        a)  # last';
  const [{ signature, code }] = listDefinitions(parse, source).functions;
  expect(code).toBe(source);
  expect(signature.parameters[0].type).toBe('A[int][str]');
});

test.each([
  'def bad(:\n    pass',
  'def bad():\n    x = (1,',
  'def bad():\n    for x of y:\n        pass\n    else:\n        pass',
  'def bad():\n    try:\n        pass\n    except a b c:\n        $',
  'def bad()\n    pass',
  'x = ? 1',
])('%j costs no other function', (bad) => {
  const file = (docstring) =>
    ['def a():', '    return 1', bad, 'def b():', '    return 2\n']
      .join('\n')
      .replaceAll('    return', `${docstring}    return`);
  expect(listDefinitions(parse, file('')).errorLine).toBeGreaterThan(2);
  expect(insert(file(''))).toBe(file('    """Do it."""\n'));
});

test('whatever a file holds, its logical lines and their repair keep every position', () => {
  const pieces = [...'"\'#\\\n\r ([{}]):=*@', '"""', 'def f', 'class ', 'if ', 'x', '\n    '];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }), (parts) => {
      const source = parts.join('');
      const { text } = repair(source, (code) => /^\w+$/.test(code) || code.includes('_'));
      expect(text).toHaveLength(source.length);
      for (const { name, line } of listDefinitions(parse, source).functions.filter(
        ({ scope }) => !scope,
      ))
        expect(source.split(/\r\n?|\n/)[line - 1], name).toContain('def');
    }),
    { ...SEEDED, numRuns: 400 },
  );
});

test.each([
  [
    'a blank line under the header',
    'def f():\n\n    return 1\n',
    'def f():\n    """Do it."""\n    return 1\n',
  ],
  [
    'stubs in a row',
    'def f(): ...\n# Why\ndef g(): ...\n',
    'def f():\n    """Do it."""\n    ...\n\n\n# Why\ndef g():\n    """Do it."""\n    ...\n',
  ],
])('blank lines are as a formatter wants them, with %s', (_, before, after) =>
  expect(insert(before)).toBe(after),
);

test('a backslash makes a raw literal', () => {
  expect(insert('def f():\n  pass', 'Split at \\n.')).toContain('r"""Split at \\n."""');
});

test('a docstring can take the place of a placeholder, but not of one that has a meaning or a comment', () => {
  const text =
    'def a(): ...\n\n\ndef b():\n    # Later\n    pass\nclass P(Protocol):\n    def c(self): ...\n';
  const result = insertDocstrings(parse, text, new Map([0, 1, 2].map((index) => [index, 'It.'])), {
    replacesPlaceholder: true,
  });
  expect(result).toBe(
    'def a():\n    """It."""\n\n\ndef b():\n    """It."""\n    # Later\n    pass\nclass P(Protocol):\n    def c(self):\n        """It."""\n        ...\n',
  );
});
