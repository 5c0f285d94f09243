import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { loadParser } from './parser';
import { shorten } from './shorten';

const parse = await loadParser();
const count = (text) => text.match(/\w+|\S/g)?.length ?? 0;
const filler = (margin, lines) =>
  Array.from({ length: lines }, (_, at) => `${margin}step${at} = work(${at})\n`).join('');
const LONG = `def load(\n    path,\n    strict=False,\n):\n${filler('    ', 30)}    with lock as held:\n        if strict:\n${filler('            ', 9)}            raise BadFile(path)\n${filler('    ', 30)}    return table`;

test('code that fits is left as it is', () => {
  expect(shorten(parse, LONG, count(LONG), count)).toBe(LONG);
});

test('a long function keeps its signature, its beginning, and its outcomes under their conditions', () => {
  expect(shorten(parse, LONG, 90, count).replace(/( {4}step[1-9].*\n)+/, '')).toBe(
    [
      'def load(path, strict=False):',
      '    step0 = work(0)',
      '    ...',
      '    with lock as held:',
      '        if strict:',
      '            ...',
      '            raise BadFile(path)',
      '    ...',
      '    return table',
    ].join('\n'),
  );
});

test('whatever the code, the result stays near its budget', () => {
  const pieces = [
    'def f(a):',
    '\n',
    '\n    ',
    '\n        ',
    'if a:',
    'else:',
    'return ',
    'a + ',
    '"""',
    '(',
    ')',
    '# c',
  ];
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...pieces), { maxLength: 120, size: 'max' }),
      fc.nat(60),
      (parts, most) => {
        expect(count(shorten(parse, parts.join(''), most, count))).toBeLessThanOrEqual(
          1.5 * most + 3,
        );
      },
    ),
    { ...SEEDED, numRuns: 200 },
  );
});
