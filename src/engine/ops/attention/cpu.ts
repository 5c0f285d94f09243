// One small set of XNNPACK products for each sequence and head.
import { sliceColumns, sliceRows, type Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import { scratch, softmax } from '../../wasm/xnnpack';
import { maskRow } from '../dropout/mask';
import { matmulCpu } from '../matmul/cpu';
import type { Attention, AttentionGradients } from '.';

interface Head {
  /** This head's part of a matrix with a row for each query, or for each key. */
  ofQueries: (matrix: Matrix) => Matrix;
  ofKeys: (matrix: Matrix) => Matrix;
  /** `[queries, keys]`, after the softmax and before dropout. */
  weights: Matrix;
  scale: number;
  /** The dropout factors of the i-th query. */
  keep: (i: number) => Float32Array;
}

function scaleScores(scores: Matrix, scale: number, causal: boolean): void {
  const values = floats(scores);
  for (let i = 0; i < values.length; i++) values[i] *= scale;
  if (!causal) return;
  const { rows, columns } = scores;
  for (let row = 0; row < rows; row++)
    values.fill(-1e30, row * columns + row + 1, (row + 1) * columns);
}

function eachHead({ q, k, layout, heads, mask }: Attention, visit: (head: Head) => void): void {
  const size = q.columns / heads;
  const scale = 1 / Math.sqrt(size);
  const factors = new Float32Array(layout.longestKeys);
  for (const { queries, keys } of layout.segments) {
    for (let head = 0; head < heads; head++) {
      const ofQueries = (matrix: Matrix) =>
        sliceColumns(sliceRows(matrix, queries), head * size, size);
      const ofKeys = (matrix: Matrix) => sliceColumns(sliceRows(matrix, keys), head * size, size);
      const weights = scratch('weights', queries.length, keys.length);
      matmulCpu({ a: ofQueries(q), b: ofKeys(k), transposeB: true, out: weights });
      scaleScores(weights, scale, layout.causal);
      softmax(weights, weights);
      const keep = (i: number) => {
        maskRow(mask, (queries.start + i) * heads + head, keys.length, factors);
        return factors;
      };
      visit({ ofQueries, ofKeys, weights, scale, keep });
    }
  }
}

export function attendCpu(args: Attention): void {
  eachHead(args, ({ ofQueries, ofKeys, weights, keep }) => {
    if (args.mask) {
      const values = floats(weights);
      const { rows, columns } = weights;
      for (let i = 0; i < rows; i++) {
        const factors = keep(i);
        for (let j = 0, at = i * columns; j < columns; j++) values[at + j] *= factors[j];
      }
    }
    matmulCpu({ a: weights, b: ofKeys(args.v), out: ofQueries(args.out) });
  });
}

/** Turns the gradient of the dropped weights into that of the scores, and drops the weights. */
function softmaxBackward({ weights, scale, keep }: Head, gradient: Matrix): void {
  const [p, d] = [floats(weights), floats(gradient)];
  const { rows, columns } = weights;
  for (let i = 0; i < rows; i++) {
    const factors = keep(i);
    const at = i * columns;
    let mean = 0;
    for (let j = 0; j < columns; j++) mean += p[at + j] * d[at + j] * factors[j];
    for (let j = 0; j < columns; j++) {
      const weight = p[at + j];
      d[at + j] = weight * (d[at + j] * factors[j] - mean) * scale;
      p[at + j] = weight * factors[j];
    }
  }
}

export function attendBackwardCpu(args: Attention, { dOut, dq, dk, dv }: AttentionGradients): void {
  eachHead(args, (head) => {
    const { ofQueries, ofKeys, weights } = head;
    const dScores = scratch('dScores', weights.rows, weights.columns);
    matmulCpu({ a: ofQueries(dOut), b: ofKeys(args.v), transposeB: true, out: dScores });
    softmaxBackward(head, dScores);
    matmulCpu({ a: weights, transposeA: true, b: ofQueries(dOut), out: ofKeys(dv) });
    matmulCpu({ a: dScores, b: ofKeys(args.k), out: ofQueries(dq) });
    matmulCpu({ a: dScores, transposeA: true, b: ofQueries(args.q), out: ofKeys(dk) });
  });
}
