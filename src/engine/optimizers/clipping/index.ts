// Clipping by global norm, decided on the device so that a step needs no read-back.
import { perBackend } from '../../device';
import { ALIGNMENT, allocate, type Matrix } from '../../matrix';
import { addColumnSums, fill } from '../../ops/rows';
import type { Parameters } from '../../parameters';
import { rangesOf } from '../optimizer';
import { clipFactorCpu } from './cpu';
import { clipFactorGpu } from './gpu';

const clipFactor = perBackend({ webgpu: clipFactorGpu, wasm: clipFactorCpu });

/** Returns `[1, 2]`: the true norm of all trainable gradients, and the factor that unscales and clips. */
export function measureGradients(parameters: Parameters, maxNorm: number, lossScale = 1): Matrix {
  const squares = allocate(1, ALIGNMENT);
  const clip = allocate(1, 2);
  fill(squares, 0);
  for (const range of rangesOf(parameters.trainable))
    addColumnSums(range.view('gradient'), squares, true);
  clipFactor(squares, { maxNorm, lossScale }, clip);
  return clip;
}
