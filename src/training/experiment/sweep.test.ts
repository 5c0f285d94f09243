import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../../testing/sources';
import { resolveExperiment } from './resolve';
import { parseValue, withSetting } from './setting';
import { expandSweep, experimentKey, sweepOf, withSettings } from './sweep';

const SWEEP = resolveExperiment({
  sweep: { 'encoders.code-code.margin': [0.1, 0.3], 'schedule.*.clip': [2, 3, 4] },
});

test('a sweep has a run for each point of its grid, and every one leads back to it', () => {
  const points = expandSweep(SWEEP);
  expect(
    points.map(({ encoders, schedule }) =>
      [encoders[0].margin, encoders[1].margin, ...schedule.map(({ clip }) => clip)].join(),
    ),
  ).toEqual([
    '0.1,0.3,2,2,2,2',
    '0.1,0.3,3,3,3,3',
    '0.1,0.3,4,4,4,4',
    '0.3,0.3,2,2,2,2',
    '0.3,0.3,3,3,3,3',
    '0.3,0.3,4,4,4,4',
  ]);
  expect(points[1].name).toBe('quickstart, margin 0.1, clip 3');
  for (const point of points)
    expect(expandSweep(sweepOf(point)).map(experimentKey)).toEqual(points.map(experimentKey));
});

test('a setting that is set is no longer swept', () => {
  const points = expandSweep(withSettings(SWEEP, { 'schedule.*.clip': 9 }));
  expect(points.map(({ schedule }) => schedule[0].clip)).toEqual([9, 9]);
});

test.each([
  [
    { 'encoders.code-cod.margin': [1] },
    'encoders has no "code-cod". It has: code-code, code-diff.',
  ],
  [{ 'data.trian': [1] }, 'data: has no field "trian"'],
  [{ 'data.train': [10, 0] }, /at train 0: .*data.train: must be at least 1/],
  [{ 'seed.x': [1] }, 'seed has no fields'],
  [{ '__proto__.x': [1] }, /has no field|cannot be set/],
  [{ seed: Array(20).fill(1), 'data.seed': Array(20).fill(1) }, '400 points'],
])('a bad grid %j is refused before any run', (sweep, message) => {
  expect(() => expandSweep(resolveExperiment({ sweep }))).toThrow(message);
});

test('any name of a stage can be part of a path, and any value can be written', () => {
  const name = fc.string({ minLength: 1 }).filter((text) => text !== '*');
  fc.assert(
    fc.property(name, fc.jsonValue(), (text, value) => {
      const before = {
        stages: [
          { name: text, rate: 1 },
          { name: `${text}.5`, rate: 1 },
        ],
      };
      const parsed = parseValue(JSON.stringify(value));
      expect(
        withSetting(before, `stages.${text}.5.rate`, parsed).stages.map(({ rate }) => rate),
      ).toEqual([1, JSON.parse(JSON.stringify(value))]);
    }),
    SEEDED,
  );
  expect(parseValue('semi-hard')).toBe('semi-hard');
});
