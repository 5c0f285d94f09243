import { expect, test } from 'vitest';
import recorded from './fixtures/families/positions.json';
import { parseConfig } from './llama/config';
import { ropeFrequencies } from './llama/rope';
import { relativeBucket } from './t5/model';

const SIZES = {
  model_type: 'llama',
  vocab_size: 8,
  hidden_size: 8,
  intermediate_size: 8,
  num_hidden_layers: 1,
  num_attention_heads: 1,
};

test.each(recorded.rope)(
  "rotary frequencies are Transformers' under $config.rope_scaling.rope_type scaling",
  ({ config, frequencies, scale }) => {
    const { rope_theta, rope_scaling, ...rest } = config;
    for (const json of [config, { ...rest, rope_parameters: { ...rope_scaling, rope_theta } }]) {
      const { headDim, ropeTheta, ropeScaling } = parseConfig({ ...SIZES, ...json }).architecture;
      const ours = ropeFrequencies(headDim, ropeTheta, ropeScaling);
      expect(ours.frequencies.map((frequency, i) => frequency / frequencies[i])).toEqual(
        frequencies.map(() => expect.closeTo(1, 5)),
      );
      expect(ours.scale).toBeCloseTo(scale, 6);
    }
  },
);

test.each(['encoder', 'decoder'])("T5's %s puts each offset in Transformers' bucket", (stack) => {
  const offsets = Array.from({ length: 401 }, (_, index) => index - 200);
  expect(
    offsets.map((offset) =>
      relativeBucket(offset, stack === 'decoder', { buckets: 32, maxDistance: 128 }),
    ),
  ).toEqual(recorded.buckets[stack]);
});
