import { sliceRows } from '../../matrix';
import { bindableSpans } from '../../webgpu/bindings';
import { eachElement } from '../../webgpu/shapes';
import type { AdamUpdate } from './types';

export function updateGpu({ arrays, clip, settings }: AdamUpdate): void {
  for (const span of bindableSpans(arrays.value)) {
    const write = Object.fromEntries(
      Object.entries(arrays).map(([name, all]) => [name, sliceRows(all, span)]),
    );
    const args = { read: { clip }, write, wide: Object.keys(write), floats: settings };
    eachElement(
      'adamw',
      { rows: span.length, columns: arrays.value.columns / 4 },
      args,
      () => /* wgsl */ `
      fn each(row: u32, c: u32) {
        let g = gradient(row, c) * clip(0u, 1u);
        let m = u.beta1 * mean(row, c) + (1.0 - u.beta1) * g;
        let v = u.beta2 * square(row, c) + (1.0 - u.beta2) * g * g;
        set_value(row, c, value(row, c) * u.decayFactor - u.stepSize * m / (sqrt(v * u.squareCorrection) + u.epsilon));
        set_mean(row, c, m);
        set_square(row, c, v);
        set_gradient(row, c, vec4f());
      }`,
    );
  }
}
