import type { Matrix } from '../../matrix';

/** By Transformers' names. `gelu` is exact, and `gelu_new` is its approximation by tanh. */
export const ACTIVATIONS = ['gelu', 'gelu_new', 'relu', 'silu'] as const;
export type Activation = (typeof ACTIVATIONS)[number];

export interface ActivationForward {
  activation: Activation;
  x: Matrix;
  /** Multiplies the activated values, in a gated linear unit. */
  up: Matrix | undefined;
  out: Matrix;
}

export interface ActivationBackward extends Omit<ActivationForward, 'out'> {
  /** If there is no `up`, this becomes the gradient of `x`. */
  dOut: Matrix;
  /** If there is: the gradients of `x` and `up`, side by side. */
  dGated: Matrix | undefined;
}

/** gelu_new(x) = x * sigmoid(x * (LINEAR + CUBIC * x²)), which cannot overflow as tanh can. */
export const GELU_LINEAR = 2 * Math.sqrt(2 / Math.PI);
export const GELU_CUBIC = 0.044715 * GELU_LINEAR;
