// The thesis's equation 3.1: max(0, d(a, p) - d(a, n) + margin), with d the cosine distance.
import { perBackend } from '../../device';
import { allocate, allocateLike, sliceRows, upload, type Matrix } from '../../matrix';
import { matmul } from '../matmul';
import { hingeCpu, normalizeBackwardCpu, normalizeCpu } from './cpu';
import { hingeGpu, normalizeBackwardGpu, normalizeGpu } from './gpu';

export interface Hinge {
  /** `[pairs, 2 * pairs]`. In: cosines of anchors with all rows. Out: their gradient. */
  cosines: Matrix;
  preferences: Matrix;
  losses: Matrix;
  margin: number;
  semiHard: boolean;
}

const normalize = perBackend({ webgpu: normalizeGpu, wasm: normalizeCpu });
const normalizeBackward = perBackend({ webgpu: normalizeBackwardGpu, wasm: normalizeBackwardCpu });
const hinge = perBackend({ webgpu: hingeGpu, wasm: hingeCpu });

/**
 * `vectors` is `[2 * pairs, width]`: the anchors, then their positives. `preferences` is
 * `[pairs, 2 * pairs]`: 0 where a row may not be that anchor's negative, and otherwise a positive
 * number. The most preferred row is the negative; with `semiHard`, it is the nearest allowed row
 * that is farther than the positive, if there is one. An anchor with no negative has no loss.
 *
 * Returns each anchor's loss and the gradient of their mean.
 */
export function tripletLoss(
  vectors: Matrix,
  preferences: Float32Array,
  { margin, semiHard }: { margin: number; semiHard: boolean },
): { losses: Matrix; gradient: Matrix } {
  const first = { start: 0, length: vectors.rows / 2 };
  const [units, gradient] = [allocateLike(vectors), allocateLike(vectors)];
  const [cosines, losses] = [allocate(first.length, vectors.rows), allocate(first.length, 1)];
  const anchors = sliceRows(units, first);
  normalize(vectors, units);
  matmul({ a: anchors, b: units, transposeB: true, out: cosines });
  hinge({ cosines, preferences: upload(preferences, vectors.rows), losses, margin, semiHard });
  matmul({ a: cosines, transposeA: true, b: anchors, out: gradient });
  matmul({ a: cosines, b: units, out: sliceRows(gradient, first), accumulate: true });
  normalizeBackward(vectors, gradient);
  return { losses, gradient };
}
