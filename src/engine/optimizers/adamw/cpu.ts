import { floats } from '../../wasm/device';
import type { AdamUpdate } from '.';

export function updateCpu({ arrays, clip, settings }: AdamUpdate): void {
  const [value, gradient, mean, square] = [
    arrays.value,
    arrays.gradient,
    arrays.mean,
    arrays.square,
  ].map(floats);
  const { beta1, beta2, epsilon, shrink, stepSize, squareCorrection } = settings;
  const factor = floats(clip)[1];
  for (let i = 0; i < value.length; i++) {
    const g = gradient[i] * factor;
    const m = (mean[i] = beta1 * mean[i] + (1 - beta1) * g);
    const v = (square[i] = beta2 * square[i] + (1 - beta2) * g * g);
    value[i] = value[i] * shrink - (stepSize * m) / (Math.sqrt(v * squareCorrection) + epsilon);
  }
  gradient.fill(0);
}
