import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { departuresFromThesis } from './differences';
import { PRESETS } from './presets';
import { resolveExperiment } from './resolve';

test.each([
  ...Object.keys(PRESETS),
  ...['starter', 'objectives'].map((name) =>
    JSON.parse(readFileSync(`docs/recipes/${name}.json`, 'utf8')),
  ),
])('an experiment replays from its report unchanged (%#)', (input) => {
  const experiment = resolveExperiment(input);
  expect(resolveExperiment(JSON.parse(JSON.stringify({ experiment })))).toEqual(experiment);
});

test("the thesis preset has the thesis's schedule, and a change to it is reported", () => {
  expect(
    resolveExperiment('thesis').schedule.map(({ optimizer, learningRate, unfreezeTopLayers }) => [
      optimizer,
      learningRate,
      unfreezeTopLayers,
    ]),
  ).toEqual([
    ['adamw', 3e-5, 'all'],
    ['adafactor', 3e-6, 'all'],
    ['adafactor', 3e-6, 0],
    ['adafactor', 2e-6, 2],
  ]);
  expect(
    departuresFromThesis(resolveExperiment({ preset: 'thesis', seed: 9, decoding: { beams: 2 } })),
  ).toEqual([{ path: 'decoding.beams', thesis: '4', here: '2' }]);
});

test.each([
  [{ preset: 'huge' }, /no preset "huge"/],
  [{ data: { trian: 5 } }, /at data: .*trian/],
  [{ model: { heads: 7 } }, /model.heads: must divide/],
  [{ encoders: [] }, /"code-code", which is not among the encoders/],
  [{ arms: [{ name: 'a' }, { name: 'a' }] }, /"a" is used twice/],
  [[], /must be a JSON object/],
])('%j is refused with its reason', (input, reason) =>
  expect(() => resolveExperiment(input)).toThrow(reason),
);
