import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { departuresFromThesis } from './differences';
import { PRESETS } from './presets';
import { resolveExperiment } from './resolve';

test.each([
  ...Object.keys(PRESETS),
  ...['starter', 'objectives', 'pretrained'].map((name) =>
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

test("LoRA's settings have defaults, and null turns it off", () => {
  const loraOf = (lora) => resolveExperiment({ preset: 'pretrained', model: { lora } }).model.lora;
  expect(loraOf({ baseBits: 8 })).toMatchObject({ rank: 16, baseBits: 8 });
  expect(loraOf(null)).toBeNull();
});

test.each([
  [{ preset: 'pretrained', model: { lora: { baseBits: 5 } } }, /model.lora.baseBits/],
  [{ preset: 'huge' }, /no preset "huge"/],
  [{ data: { trian: 5 } }, /data: has no field "trian"/],
  [{ model: { heads: 7 } }, /model.heads: must divide/],
  [{ encoders: [] }, /arms.ED-Code-Code.encoder: "code-code" is not among the encoders/],
  [{ arms: [{ name: 'a' }, { name: 'a' }] }, /"a" is used twice/],
  [[], /must be a JSON object/],
])('%j is refused with its reason', (input, reason) =>
  expect(() => resolveExperiment(input)).toThrow(reason),
);
