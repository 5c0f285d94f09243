import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { STYLES, USUAL_LAYOUT } from './layout';
import { placeKey, placesOf } from './places';
import { readDescriptions } from './sections';
import { composeDocstring } from './styles';

const EXPECTED = {
  'parameter url': 'Where to look: any scheme will do.',
  'parameter args': 'Passed on.',
  returns: 'The body.',
  'raises Timeout': 'If it is slow.',
};

test.each([
  [
    'Google',
    'Args:\n    url (dict(str, int), optional): Where to look:\n        any scheme will do.\n    *args: Passed on.\n\nReturns:\n    dict[str, int] | None: The body.\n\n    More.\n\nRaises:\n    errors.Timeout: If it is slow.\n\nExample:\n    x: 1',
  ],
  [
    'NumPy',
    'Parameters\n----------\nurl : str\n    Where to look:\n    any scheme will do.\n\\*args\n    Passed on.\n\nReturns\n-------\nbody : bytes\n    The body.\n\nRaises\n------\nTimeout\n    If it is slow.\n\nSee Also\n--------\nother : thing\n    Not this.',
  ],
  [
    'Sphinx',
    ':param str url: Where to look:\n    any scheme will do.\n:type url: str\n:param \\*args: Passed on.\n:return: The body.\n:rtype: bytes\n:raises errors.Timeout: If it is slow.',
  ],
  [
    'Epydoc',
    '@param url: Where to look: any scheme will do.\n@type url: L{str}\n@param args: Passed on.\n@return: The body.\n@raise Timeout: If it is slow.',
  ],
])('%s sections give each place its first paragraph', (_, sections) => {
  expect(readDescriptions(`Fetch it.\n\n${sections}`)).toEqual(EXPECTED);
});

test('prose before a colon is not taken for a type', () => {
  expect(readDescriptions('Go.\n\nReturns:\n    Two things: a and b.')).toEqual({
    returns: 'Two things: a and b.',
  });
});

test.each(STYLES)('what is composed in the %s style reads back', (style) => {
  const sentence = fc
    .array(fc.constantFrom('the', 'rows', '(if any)', 'x,', 'é'), { minLength: 1 })
    .map((words) => `All ${words.join(' ')}.`);
  const signature = {
    parameters: [{ name: 'a', type: 'list[int]' }, { name: '**rest' }],
    yields: { type: 'Row' },
    raises: ['a.BadRow'],
  };
  const keys = placesOf(signature).map(placeKey);
  fc.assert(
    fc.property(
      fc.record(Object.fromEntries(keys.map((key) => [key, sentence]))),
      (descriptions) => {
        expect(
          readDescriptions(
            composeDocstring({ text: 'Go.', descriptions }, signature, { ...USUAL_LAYOUT, style }),
          ),
        ).toEqual({ ...descriptions });
      },
    ),
    SEEDED,
  );
});

test('any text gives descriptions of one line each', () => {
  const pieces = [
    'Args:',
    'Returns',
    '---',
    ':param',
    '@raise',
    ' x',
    ':',
    '\n',
    '\n    ',
    '(',
    '`',
    '__proto__',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }), (parts) => {
      for (const text of Object.values(readDescriptions(parts.join(''))))
        expect(text).not.toContain('\n');
    }),
    { ...SEEDED, numRuns: 400 },
  );
});
