import type { Matrix } from '../../matrix';
import { variable, type Value } from '../../wasm/assembler';
import { byRows, eachColumn, eachTask, rowOf } from '../../wasm/kernel';
import {
  abs,
  choose,
  constant,
  divide,
  exp,
  less,
  multiply,
  multiplyAdd,
  polynomial,
  subtract,
} from '../../wasm/simd';

/** Formula 7.1.26 of Abramowitz and Stegun, as on the GPU. `bell` is exp(-x² / 2). */
function normalCdf(x: Value, bell: Value): Value {
  const t = variable(divide(constant('floats', 1), multiplyAdd(abs(x), 0.231641888, 1)));
  const halved = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592].map(
    (c) => c / 2,
  );
  const tail = variable(multiply(polynomial(t, halved), t, bell));
  return choose(less(x, 0), tail, subtract(constant('floats', 1), tail));
}

function activate(x: Matrix, out: Matrix, backward: boolean): void {
  const args = { matrices: { x, out }, ints: { columns: x.columns }, variant: [backward] };
  eachTask('gelu', byRows(x, 40), args, (row, u) => {
    const inputs = rowOf(u.x, row);
    const outputs = rowOf(u.out, row);
    eachColumn(u.columns, (c) => {
      const value = variable(c.read(inputs));
      const bell = variable(exp(multiply(value, value, -0.5)));
      const cdf = normalCdf(value, bell);
      c.write(
        outputs,
        backward
          ? multiply(multiplyAdd(multiply(value, bell), 0.3989422804, cdf), c.read(outputs))
          : multiply(value, cdf),
      );
    });
  });
}

export function geluCpu(x: Matrix, out: Matrix): void {
  activate(x, out, false);
}

export function geluBackwardCpu(x: Matrix, gradient: Matrix): void {
  activate(x, gradient, true);
}
