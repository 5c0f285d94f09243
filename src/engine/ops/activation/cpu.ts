import { variable, type Value } from '../../wasm/assembler';
import { byRows, eachColumn, eachTask, rowOf } from '../../wasm/kernel';
import {
  abs,
  add,
  and,
  choose,
  constant,
  divide,
  exp,
  less,
  multiply,
  multiplyAdd,
  polynomial,
  subtract,
  zeros,
} from '../../wasm/simd';
import {
  GELU_CUBIC,
  GELU_LINEAR,
  type Activation,
  type ActivationBackward,
  type ActivationForward,
} from './types';

const one = () => constant('floats', 1);

/** Formula 7.1.26 of Abramowitz and Stegun, as on the GPU. `bell` is exp(-x² / 2). */
function normalCdf(x: Value, bell: Value): Value {
  const t = variable(divide(one(), multiplyAdd(abs(x), 0.231641888, 1)));
  const halved = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592].map(
    (c) => c / 2,
  );
  const tail = variable(multiply(polynomial(t, halved), t, bell));
  return variable(choose(less(x, 0), tail, subtract(one(), tail)));
}

function sigmoid(x: Value): Value {
  const small = variable(exp(multiply(abs(x), -1)));
  return variable(divide(choose(less(x, 0), small, one()), add(small, 1)));
}

/** Every activation is `x * gate(x)`. `slope` is the derivative of that product. */
const GATES: Record<Activation, (x: Value) => Record<'gate' | 'slope', Value>> = {
  gelu(x) {
    const bell = variable(exp(multiply(x, x, -0.5)));
    const gate = normalCdf(x, bell);
    return { gate, slope: multiplyAdd(multiply(x, bell), 0.3989422804, gate) };
  },
  gelu_new(x) {
    const square = variable(multiply(x, x));
    const gate = sigmoid(variable(multiply(x, multiplyAdd(square, GELU_CUBIC, GELU_LINEAR))));
    const inner = multiplyAdd(square, 3 * GELU_CUBIC, GELU_LINEAR);
    return { gate, slope: multiplyAdd(multiply(x, gate, subtract(one(), gate)), inner, gate) };
  },
  relu(x) {
    const gate = and(one(), less(zeros(), x));
    return { gate, slope: gate };
  },
  silu(x) {
    const gate = sigmoid(x);
    return { gate, slope: multiplyAdd(multiply(x, gate), subtract(one(), gate), gate) };
  },
};

export function activateCpu({ activation, x, up, out }: ActivationForward): void {
  const args = { matrices: { x, up, out }, ints: { columns: x.columns }, variant: [activation] };
  eachTask('activate', byRows(x, 40), args, (row, u) => {
    const inputs = rowOf(u.x, row);
    const outputs = rowOf(u.out, row);
    const factors = u.up && rowOf(u.up, row);
    eachColumn(u.columns, (c) => {
      const value = variable(c.read(inputs));
      const activated = multiply(value, GATES[activation](value).gate);
      c.write(outputs, factors ? multiply(activated, c.read(factors)) : activated);
    });
  });
}

export function activateBackwardCpu({ activation, x, up, dOut, dGated }: ActivationBackward): void {
  const args = {
    matrices: { x, up, dOut, dGated },
    ints: { columns: x.columns },
    variant: [activation],
  };
  eachTask('activateBackward', byRows(x, 40), args, (row, u) => {
    const inputs = rowOf(u.x, row);
    const gradients = rowOf(u.dOut, row);
    const factors = u.up && rowOf(u.up, row);
    const dGate = u.dGated && rowOf(u.dGated, row);
    eachColumn(u.columns, (c) => {
      const value = variable(c.read(inputs));
      const { gate, slope } = GATES[activation](value);
      const dInput = multiply(slope, c.read(gradients));
      if (factors && dGate) {
        c.write(dGate, multiply(dInput, c.read(factors)));
        c.write(add(dGate, multiply(u.columns, 4)), multiply(value, gate, c.read(gradients)));
      } else c.write(gradients, dInput);
    });
  });
}
