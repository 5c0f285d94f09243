// Clipping by global norm, decided on the device so that a step needs no read-back.
import { perBackend } from '../../device';
import { allocate, type Matrix } from '../../matrix';
import { addColumnSums, fill } from '../../ops/rows';
import { ALIGNMENT, type Parameters } from '../../parameters';
import { runsOf } from '../optimizer';
import { clipFactorCpu } from './cpu';
import { clipFactorGpu } from './gpu';

export type Limits = Record<'maxNorm' | 'lossScale', number>;

const clipFactor = perBackend({ webgpu: clipFactorGpu, wasm: clipFactorCpu });

/** Returns `[1, 2]`: the true norm of all trainable gradients, and the factor that unscales and clips. */
export function measureGradients(parameters: Parameters, maxNorm: number, lossScale = 1): Matrix {
  const [squares, clip] = [allocate(1, ALIGNMENT), allocate(1, 2)];
  fill(squares, 0);
  for (const run of runsOf(parameters.trainable))
    addColumnSums(run.view('gradient'), squares, true);
  clipFactor(squares, { maxNorm, lossScale }, clip);
  return clip;
}
