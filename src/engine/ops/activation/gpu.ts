import { fitsVec4 } from '../../webgpu/bindings';
import type { Arguments } from '../../webgpu/kernel';
import { eachElement, when } from '../../webgpu/shapes';
import {
  GELU_CUBIC,
  GELU_LINEAR,
  type Activation,
  type ActivationBackward,
  type ActivationForward,
} from './types';

/** Every activation is `x * gate(x)`. `slope` is the derivative of that product, given `g = gate(x)`. */
const GATES: Record<Activation, Record<'gate' | 'slope', string>> = {
  gelu: { gate: 'normalCdf(x)', slope: 'g + x * 0.3989422804 * exp(-0.5 * x * x)' },
  gelu_new: {
    gate: `sigmoid(x * (${GELU_LINEAR} + ${GELU_CUBIC} * x * x))`,
    slope: `g + x * g * (1.0 - g) * (${GELU_LINEAR} + ${3 * GELU_CUBIC} * x * x)`,
  },
  relu: { gate: 'vec4f(x > vec4f())', slope: 'g' },
  silu: { gate: 'sigmoid(x)', slope: 'g + x * g * (1.0 - g)' },
};

/** Defines `activation(x)` and its derivative, `slope(x)`. */
export function activationShader(activation: Activation): string {
  const { gate, slope } = GATES[activation];
  return /* wgsl */ `
    // WGSL has no erf: this is formula 7.1.26 of Abramowitz and Stegun, good to 1.5e-7.
    fn normalCdf(x: vec4f) -> vec4f {
      let t = 1.0 / (1.0 + 0.231641888 * abs(x));
      let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
      let tail = 0.5 * series * exp(-0.5 * x * x);
      return select(tail, 1.0 - tail, x > vec4f());
    }
    fn sigmoid(x: vec4f) -> vec4f {
      let small = exp(-abs(x));
      return select(vec4f(1.0), small, x < vec4f()) / (1.0 + small);
    }
    fn activation(x: vec4f) -> vec4f { return x * ${gate}; }
    fn slope(x: vec4f) -> vec4f {
      let g = ${gate};
      return ${slope};
    }`;
}

/** `body` sees `activated` and `derivative`, for one column or for four. */
function eachValue(
  name: string,
  { activation, x }: Pick<ActivationForward, 'activation' | 'x'>,
  bindings: Pick<Arguments, 'read' | 'write'>,
  body: string,
): void {
  const matrices = { ...bindings.read, ...bindings.write };
  const wide = fitsVec4(...Object.values(matrices));
  eachElement(
    name,
    { rows: x.rows, columns: x.columns / (wide ? 4 : 1) },
    { ...bindings, wide: wide ? Object.keys(matrices) : [], variant: [activation] },
    () => /* wgsl */ `
    ${activationShader(activation)}
    fn each(row: u32, c: u32) {
      let value = vec4f(x(row, c));
      let activated = activation(value)${when(!wide, '.x')};
      let derivative = slope(value)${when(!wide, '.x')};
      ${body}
    }`,
  );
}

export function activateGpu(args: ActivationForward): void {
  const { x, up, out } = args;
  const body = `set_out(row, c, activated ${when(up !== undefined, '* up(row, c)')});`;
  eachValue('activate', args, { read: { x, up }, write: { out } }, body);
}

const GATED_BACKWARD = /* wgsl */ `
  set_dGated(row, c, dOut(row, c) * derivative * up(row, c));
  set_dGated(row, u.columns + c, dOut(row, c) * activated);`;

export function activateBackwardGpu(args: ActivationBackward): void {
  const { x, up, dOut, dGated } = args;
  const body = dGated ? GATED_BACKWARD : 'set_dOut(row, c, dOut(row, c) * derivative);';
  eachValue('activateBackward', args, { read: { x, up }, write: { dOut, dGated } }, body);
}
