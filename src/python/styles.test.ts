import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { listDefinitions } from './definitions';
import { findHabits } from './habits';
import { STYLES, USUAL_LAYOUT } from './layout';
import { loadParser } from './parser';
import { NO_SIGNATURE } from './signature';
import { composeDocstring } from './styles';

const parse = await loadParser();
const signatureOf = (code) => listDefinitions(parse, code).functions[0].signature;
const signature = signatureOf(`class A:
    def fetch(self, url: str, /, *parts, tries=3, **more: int) -> bytes:
        def inner():
            yield 1
            raise KeyError
        raise errors.BadUrl(url) from None`);
const descriptions = {
  'parameter url': 'Where.',
  returns: 'The body.',
  'raises BadUrl': 'If bad.',
};
const compose = (layout, wording = {}, frame = signature) =>
  composeDocstring({ text: 'Fetch.', descriptions, ...wording }, frame, {
    ...USUAL_LAYOUT,
    ...layout,
  });

test.each([
  [
    'google',
    'Args:\n    url (str): Where.\n    *parts: Further positional arguments.\n    tries: The tries. Defaults to 3.\n    **more (int): Further keyword arguments.\n\nReturns:\n    bytes: The body.\n\nRaises:\n    errors.BadUrl: If bad.',
  ],
  [
    'numpy',
    'Parameters\n----------\nurl : str\n    Where.\n*parts\n    Further positional arguments.\ntries\n    The tries. Defaults to 3.\n**more : int\n    Further keyword arguments.\n\nReturns\n-------\nbytes\n    The body.\n\nRaises\n------\nerrors.BadUrl\n    If bad.',
  ],
  [
    'sphinx',
    ':param url: Where.\n:type url: str\n:param \\*parts: Further positional arguments.\n:param tries: The tries. Defaults to 3.\n:param \\*\\*more: Further keyword arguments.\n:type \\*\\*more: int\n:returns: The body.\n:rtype: bytes\n:raises errors.BadUrl: If bad.',
  ],
])("%s sections come from the function's own syntax", (style, sections) => {
  expect(compose({ style })).toBe(`Fetch.\n\n${sections}`);
});

test('a generator yields, and a static method keeps its first parameter', () => {
  const frame = signatureOf(
    'class A:\n @staticmethod\n def f(rows, _) -> Generator[dict[str, list[int]], None, None]:\n  yield from rows',
  );
  expect(frame).toMatchObject({
    parameters: [{ name: 'rows' }],
    yields: { type: 'dict[str, list[int]]' },
  });
});

test('a type is put on one line without its comments, and its strings stay as they are', () => {
  const { parameters } = signatureOf(
    'def f(a: tuple[\n int,  # the user\'s rows\n int,  # "columns"\n], b: Literal["#fff", "a,  b"], c: "Row", d: (\n int\n | None\n)): pass',
  );
  expect(parameters.map(({ type }) => type)).toEqual([
    'tuple[int, int]',
    'Literal["#fff", "a,  b"]',
    'Row',
    'int | None',
  ]);
});

test.each([
  ['except (KeyError, os.Error):\n  raise', ['KeyError', 'os.Error'], false],
  ['except KeyError as error:\n  raise error', ['KeyError'], false],
  ['except KeyError:\n  raise make_error()', [], true],
  ['except:\n  raise', [], true],
])('%j raises %j', (clause, raises, incomplete) => {
  expect(signatureOf(`def f():\n try: g()\n ${clause}`)).toMatchObject({ raises, incomplete });
});

test('a parameter with no description gets a plain text', () => {
  const frame = signatureOf('def f(user_id, exact: bool, dry_run=False): pass');
  expect(compose({ parameterTypes: false }, {}, frame)).toContain(
    'user_id: The user id.\n    exact: The exact flag.\n    dry_run: The dry run flag. Defaults to False.',
  );
});

test('a summary too long for its line is wrapped, and parted only between sentences', () => {
  const long = (text) => compose({ lineLength: 60 }, { text }, NO_SIGNATURE);
  expect(long('Return True if the total number of tokens is greater than the budget.')).toBe(
    'Return True if the total number of tokens is greater\nthan the budget.',
  );
  expect(long('Check the token. It must be valid for the audience and issuer.')).toBe(
    'Check the token.\n\nIt must be valid for the audience and issuer.',
  );
});

test.each(STYLES)('no line of the %s style is too long, whatever its words', (style) => {
  const sentence = fc
    .array(fc.constantFrom('the', 'for', 'rows,', 'identifier', 'a: b'), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    })
    .map((words) => `Get ${words.join(' ')}.`);
  fc.assert(
    fc.property(
      sentence,
      sentence,
      fc.integer({ min: 50, max: 120 }),
      (text, other, lineLength) => {
        const value = compose(
          { style, lineLength },
          { text, descriptions: { 'parameter url': other, returns: other } },
        );
        const lines = `"""${value}`.split('\n');
        expect(Math.max(...lines.map(({ length }) => 4 + length))).toBeLessThanOrEqual(lineLength);
      },
    ),
    SEEDED,
  );
});

test.each(STYLES)('the %s style is recognised, and whether it repeats types', (style) => {
  const typed = signatureOf('def f(a: int, b: int, c: int): pass');
  for (const parameterTypes of [true, false]) {
    const file = `def f():\n    """${compose({ style, parameterTypes }, {}, typed).replaceAll('\n', '\n    ')}\n    """\n`;
    expect(findHabits([file, file, 'def g():\n    """Plain."""'])).toMatchObject({
      style,
      parameterTypes,
    });
  }
});
