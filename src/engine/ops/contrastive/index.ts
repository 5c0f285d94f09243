// Losses that pull each anchor towards its positive, and push it from other rows of the batch.
import { perBackend } from '../../device';
import { allocate, allocateLike, sliceRows, upload, type Matrix } from '../../matrix';
import { rowLosses } from '../crossEntropy';
import { matmul } from '../matmul';
import { hingeCpu, normalizeBackwardCpu, normalizeCpu } from './cpu';
import { hingeGpu, normalizeBackwardGpu, normalizeGpu } from './gpu';
import type { NegativeChoice } from './types';

const normalize = perBackend({ webgpu: normalizeGpu, wasm: normalizeCpu });
const normalizeBackward = perBackend({ webgpu: normalizeBackwardGpu, wasm: normalizeBackwardCpu });
const hinge = perBackend({ webgpu: hingeGpu, wasm: hingeCpu });

export interface ContrastiveLoss {
  losses: Matrix;
  /** Of the mean loss, with respect to the vectors. */
  gradient: Matrix;
}

/**
 * The thesis's equation 3.1: max(0, d(a, p) - d(a, n) + margin), with d the cosine distance.
 *
 * `vectors` is `[2 * pairs, width]`: the anchors, then their positives. `preferences` is
 * `[pairs, 2 * pairs]`: 0 where a row may not be that anchor's negative, and otherwise a positive
 * number. A `semi-hard` negative is the nearest allowed row that is farther than the positive, or
 * failing that the most preferred. An anchor with no negative has no loss.
 */
export function tripletLoss(
  vectors: Matrix,
  preferences: Float32Array,
  { margin, choice }: { margin: number; choice: NegativeChoice },
): ContrastiveLoss {
  const first = { start: 0, length: vectors.rows / 2 };
  const units = allocateLike(vectors);
  const gradient = allocateLike(vectors);
  const cosines = allocate(first.length, vectors.rows);
  const losses = allocate(first.length, 1);
  const anchors = sliceRows(units, first);
  normalize(vectors, units, 1);
  matmul({ a: anchors, b: units, transposeB: true, out: cosines });
  hinge({ cosines, preferences: upload(preferences, vectors.rows), losses, margin, choice });
  matmul({ a: cosines, transposeA: true, b: anchors, out: gradient });
  matmul({ a: cosines, b: units, out: sliceRows(gradient, first), accumulate: true });
  normalizeBackward(vectors, gradient, 1);
  return { losses, gradient };
}

/**
 * InfoNCE both ways: each anchor must pick its positive out of all the positives, and each positive
 * its anchor. `vectors` is as above. Pairs that do not `repel` are left out of each other's choice.
 */
export function infoNceLoss(
  vectors: Matrix,
  repel: (a: number, b: number) => boolean,
  temperature: number,
): ContrastiveLoss {
  const { rows } = vectors;
  const pairs = rows / 2;
  const barred = new Float32Array(rows * rows).fill(-1e30);
  for (let a = 0; a < pairs; a++) {
    for (let b = 0; b < pairs; b++) {
      if (a === b || repel(a, b)) barred[a * rows + pairs + b] = barred[(pairs + b) * rows + a] = 0;
    }
  }
  const labels = upload(new Int32Array(rows).map((_, row) => (row + pairs) % rows));
  const logits = upload(barred, rows);
  const losses = allocate(rows, 1);
  const scaled = allocateLike(vectors);
  const gradient = allocateLike(vectors);
  const length = temperature ** -0.5;
  normalize(vectors, scaled, length);
  matmul({ a: scaled, b: scaled, transposeB: true, out: logits, accumulate: true });
  rowLosses({ logits, labels, losses, copy: undefined, gradientScale: 1 / rows });
  matmul({ a: logits, b: scaled, out: gradient });
  matmul({ a: logits, transposeA: true, b: scaled, out: gradient, accumulate: true });
  normalizeBackward(vectors, gradient, length);
  return { losses, gradient };
}
