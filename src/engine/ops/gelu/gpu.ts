import type { Matrix } from '../../matrix';
import { eachElement } from '../../webgpu/shapes';

/** WGSL has no erf: this is formula 7.1.26 of Abramowitz and Stegun, good to 1.5e-7. */
export const GELU = /* wgsl */ `
  fn normalCdf(x: vec4f) -> vec4f {
    let t = 1.0 / (1.0 + 0.231641888 * abs(x));
    let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    let tail = 0.5 * series * exp(-0.5 * x * x);
    return select(tail, 1.0 - tail, x > vec4f());
  }
  fn gelu(x: vec4f) -> vec4f { return x * normalCdf(x); }`;

export function geluBackwardGpu(x: Matrix, gradient: Matrix): void {
  eachElement(
    'geluBackward',
    x,
    { read: { x }, write: { gradient } },
    () => /* wgsl */ `
    ${GELU}
    fn each(row: u32, column: u32) {
      let value = x(row, column);
      let slope = normalCdf(vec4f(value)).x + value * 0.3989422804 * exp(-0.5 * value * value);
      set_gradient(row, column, gradient(row, column) * slope);
    }`,
  );
}
