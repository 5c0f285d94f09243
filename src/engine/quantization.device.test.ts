import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEEDED } from '../testing/sources';
import { describeKernels } from './testing/compare';
import { checkQuantized, rounded } from './testing/quantized';

const FORMATS = ['bf16', 'q8', 'q4'];

describeKernels('quantised weights', () => {
  test.each(
    FORMATS.flatMap((format) => [
      [format, 1, 2, 32],
      [format, 13, 301, 288],
    ]),
  )('%s: %i tokens, with %i by %i weights', (...sizes) => checkQuantized(...sizes));
});

test('a weight moves by no more than about half a level of its block', () => {
  const weight = fc.oneof(
    fc.constant(0),
    fc.integer({ min: -1e6, max: 1e6 }).map((n) => n / 1e4),
  );
  fc.assert(
    fc.property(fc.array(weight, { minLength: 32, maxLength: 32 }), (block) => {
      const values = Float32Array.from(block);
      const largest = Math.max(...values.map(Math.abs));
      const spread = Math.max(...values) - Math.min(...values);
      const limits = {
        bf16: largest / 256,
        q8: largest / 254 + largest / 2 ** 11,
        q4: spread / 29 + largest / 128,
      };
      for (const format of FORMATS)
        rounded(values, format).forEach((value, i) =>
          expect(Math.abs(value - values[i])).toBeLessThanOrEqual(limits[format]),
        );
    }),
    SEEDED,
  );
});
