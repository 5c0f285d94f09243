// The non-linearities of feed-forward layers, plain and gated.
import { perBackend } from '../../device';
import { allocateLike, sliceColumns, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import { activateBackwardCpu, activateCpu } from './cpu';
import { activateBackwardGpu, activateGpu } from './gpu';
import type { Activation } from './types';

const forward = perBackend({ webgpu: activateGpu, wasm: activateCpu });
const backward = perBackend({ webgpu: activateBackwardGpu, wasm: activateBackwardCpu });

/** Records the gradient of `out = activation(x)`, for an op that has fused the forward pass. */
export function recordActivation(
  { tape }: Pass,
  activation: Activation,
  x: Matrix,
  out: Matrix,
): void {
  if (!tape?.tracks(x)) return;
  tape.record(out, [x], (dOut) => {
    backward({ activation, x, up: undefined, dOut, dGated: undefined });
    tape.add(x, dOut);
  });
}

export function activate(pass: Pass, input: Matrix, activation: Activation): Matrix {
  const out = allocateLike(input);
  forward({ activation, x: input, up: undefined, out });
  recordActivation(pass, activation, input, out);
  return out;
}

/**
 * A gated linear unit, such as SwiGLU (https://arxiv.org/abs/2002.05202): `activation(gate) * up`,
 * where `gateUp` is `[tokens, 2 * size]` and holds the two side by side.
 */
export function activateGated({ tape }: Pass, gateUp: Matrix, activation: Activation): Matrix {
  const size = gateUp.columns / 2;
  const args = {
    activation,
    x: sliceColumns(gateUp, 0, size),
    up: sliceColumns(gateUp, size, size),
  };
  const out = allocateLike(args.x);
  forward({ ...args, out });
  if (tape?.tracks(gateUp)) {
    tape.record(out, [gateUp], (dOut) => {
      const dGated = allocateLike(gateUp);
      backward({ ...args, dOut, dGated });
      tape.add(gateUp, dGated);
    });
  }
  return out;
}
