import { variable } from '../../wasm/assembler';
import { floats } from '../../wasm/device';
import { byRows, eachColumn, eachTask, rowOf } from '../../wasm/kernel';
import {
  abs,
  add,
  choose,
  divide,
  less,
  multiply,
  multiplyAdd,
  sqrt,
  subtract,
  zeros,
} from '../../wasm/simd';
import type { AdamUpdate } from './types';

export function updateCpu({ arrays, clip, settings }: AdamUpdate): void {
  const args = {
    matrices: arrays,
    ints: { columns: arrays.value.columns },
    floats: {
      ...settings,
      factor: floats(clip)[1],
      rest1: 1 - settings.beta1,
      rest2: 1 - settings.beta2,
    },
  };
  eachTask('adamw', byRows(arrays.value, 40), args, (row, u) => {
    const [value, gradient, mean, square] = [u.value, u.gradient, u.mean, u.square].map((matrix) =>
      rowOf(matrix, row),
    );
    eachColumn(u.columns, (c) => {
      const g = variable(multiply(c.read(gradient), u.factor));
      const m = variable(multiplyAdd(c.read(mean), u.beta1, multiply(g, u.rest1)));
      const v = variable(multiplyAdd(c.read(square), u.beta2, multiply(g, g, u.rest2)));
      const change = divide(
        multiply(m, u.stepSize),
        add(sqrt(multiply(v, u.squareCorrection)), u.epsilon),
      );
      c.write(value, subtract(multiply(c.read(value), u.decayFactor), change));
      // The mean of an unused embedding decays into denormal numbers, which are slow.
      c.write(mean, choose(less(abs(m), 1e-30), zeros(), m));
      c.write(square, v);
      c.write(gradient, zeros());
    });
  });
}
