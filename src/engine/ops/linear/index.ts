import { allocateFloats, allocateLike, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameter';
import type { Pass } from '../../pass';
import { activate, recordActivation } from '../activation';
import type { Activation } from '../activation/types';
import { matmul } from '../matmul';
import { addColumnSums } from '../rows';
import { addLora, type Lora } from './lora';

export interface Linear {
  /** `[outputs, inputs]`, as PyTorch stores it. */
  weight: Parameter;
  /** `[1, outputs]`. */
  bias?: Parameter;
  /** At most one for each of the fused projections. */
  adapters?: readonly Lora[];
}

/** Adds to a layer's parameter gradients, given its input and the gradient of its output. */
export function addLinearGradients({ weight, bias }: Linear, x: Matrix, dOut: Matrix): void {
  if (weight.trainable) {
    matmul({ a: dOut, transposeA: true, b: x, out: weight.gradient, accumulate: true });
  }
  if (bias?.trainable) addColumnSums(dOut, bias.gradient);
}

/** `[tokens, inputs]` to `[tokens, outputs]`. */
export function linear(pass: Pass, x: Matrix, layer: Linear, activation?: Activation): Matrix {
  const { tape, half } = pass;
  const { weight, bias, adapters = [] } = layer;
  const out = allocateFloats(x.rows, weight.rows, half);
  // The product applies the activation itself, unless adapters must add to its result first.
  const epilogue =
    activation && adapters.length === 0 ? { activation, out: allocateLike(out) } : undefined;
  matmul({ a: x, b: weight.operand(half), transposeB: true, out, bias: bias?.value, epilogue });

  if (tape && (tape.tracks(x) || weight.trainable || bias?.trainable)) {
    tape.record(out, weight.trainable ? [x] : [], (dOut) => {
      addLinearGradients(layer, x, dOut);
      if (tape.tracks(x)) matmul({ a: dOut, b: weight.operand(half), ...tape.destination(x) });
    });
  }
  for (const adapter of adapters) addLora(pass, x, adapter, out);
  if (!epilogue) return activation ? activate(pass, out, activation) : out;
  recordActivation(pass, epilogue.activation, out, epilogue.out);
  return epilogue.out;
}
