import { allocateFloats, allocateLike, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameters';
import type { Pass } from '../../pass';
import { geluBackward } from '../gelu';
import { matmul } from '../matmul';
import { addColumnSums } from '../rows';

export interface Linear {
  /** `[outputs, inputs]`, as PyTorch stores it. */
  weight: Parameter;
  /** `[1, outputs]`. */
  bias: Parameter;
}

/** Adds to a layer's parameter gradients, given its input and the gradient of its output. */
export function addLinearGradients({ weight, bias }: Linear, x: Matrix, gradient: Matrix): void {
  if (weight.trainable) {
    matmul({ a: gradient, transposeA: true, b: x, out: weight.gradient, accumulate: true });
  }
  if (bias.trainable) addColumnSums(gradient, bias.gradient);
}

/** `[tokens, inputs]` to `[tokens, outputs]`. */
export function linear(
  { tape, half }: Pass,
  x: Matrix,
  layer: Linear,
  activation?: 'gelu',
): Matrix {
  const { weight, bias } = layer;
  const out = allocateFloats(x.rows, weight.rows, half);
  const activated = activation && allocateLike(out);
  matmul({ a: x, b: weight.operand(half), transposeB: true, out, bias: bias.value, activated });

  if (tape && (tape.tracks(x) || weight.trainable || bias.trainable)) {
    const saved = [...(weight.trainable ? [x] : []), ...(activated ? [out] : [])];
    tape.record(activated ?? out, saved, (gradient) => {
      if (activated) geluBackward(out, gradient);
      addLinearGradients(layer, x, gradient);
      if (tape.tracks(x)) matmul({ a: gradient, b: weight.operand(half), ...tape.destination(x) });
    });
  }
  return activated ?? out;
}
