import { expect, test } from 'vitest';
import { toJson } from './write';

test('a whole number is written as a float where Transformers needs one', () => {
  const fields = {
    initializer_factor: 1,
    num_beams: 4,
    length_penalty: 1.15,
    repetition_penalty: 2,
  };
  expect(toJson(fields).match(/[\d.]+/g)).toEqual(['1.0', '4', '1.15', '2.0']);
});
