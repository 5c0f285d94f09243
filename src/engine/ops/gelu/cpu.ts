// GELU by table: interpolating the normal distribution is within 1e-6, and far faster than exp.
import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';

const RANGE = 8;
const STEPS_PER_UNIT = 256;
const LAST = 2 * RANGE * STEPS_PER_UNIT;

const density = (x: number) => Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
const CDF = new Float32Array(LAST + 2);
const SLOPE = new Float32Array(LAST + 2);
for (let i = 0, area = 0; i < CDF.length; i++) {
  const [x, step] = [i / STEPS_PER_UNIT - RANGE, 1 / STEPS_PER_UNIT];
  CDF[i] = area;
  SLOPE[i] = area + x * density(x);
  // Simpson's rule.
  area += ((density(x) + 4 * density(x + step / 2) + density(x + step)) * step) / 6;
}

/** out = factor * table(x), element by element. */
function scaleByTable(
  table: Float32Array,
  x: Float32Array,
  factor: Float32Array,
  out: Float32Array,
): void {
  for (let i = 0; i < x.length; i++) {
    let position = (x[i] + RANGE) * STEPS_PER_UNIT;
    if (position < 0) position = 0;
    else if (position > LAST) position = LAST;
    const index = position | 0;
    const low = table[index];
    out[i] = factor[i] * (low + (table[index + 1] - low) * (position - index));
  }
}

export function geluCpu(x: Matrix, out: Matrix): void {
  scaleByTable(CDF, floats(x), floats(x), floats(out));
}

export function geluBackwardCpu(x: Matrix, gradient: Matrix): void {
  scaleByTable(SLOPE, floats(x), floats(gradient), floats(gradient));
}
