// The vocabulary projection and its loss, a block of rows at a time. Each block's gradients are
// made while its logits are at hand, so the logits of a whole batch never exist together.
import { perBackend } from '../../device';
import {
  allocate,
  allocateLike,
  allocatePadded,
  scoped,
  sliceRows,
  spansOf,
  upload,
  type Matrix,
} from '../../matrix';
import type { Pass } from '../../pass';
import { addLinearGradients, type Linear } from '../linear';
import { matmul } from '../matmul';
import type { Copy } from '../pointer/types';
import { rowLossesCpu } from './cpu';
import { rowLossesGpu } from './gpu';

export const rowLosses = perBackend({ webgpu: rowLossesGpu, wasm: rowLossesCpu });

/** 32 MiB of logits. */
const BLOCK_ELEMENTS = 2 ** 23;

/**
 * Returns each row's negative log-likelihood, `[tokens, 1]`. With a tape, it starts the backward
 * pass of their sum times `scale`. The matrices of `copy` are overwritten.
 */
export function crossEntropy(
  { tape, half }: Pass,
  hidden: Matrix,
  projection: Linear,
  labels: Int32Array,
  {
    copy,
    scale = 1,
    blockElements = BLOCK_ELEMENTS,
  }: { copy?: Copy; scale?: number; blockElements?: number },
): Matrix {
  const { weight, bias } = projection;
  const losses = allocate(hidden.rows, 1);
  const allLabels = upload(labels);
  const dHidden = tape && allocateLike(hidden);
  for (const span of spansOf(hidden.rows, Math.max(1, Math.floor(blockElements / weight.rows)))) {
    const rows = (matrix: Matrix) => sliceRows(matrix, span);
    scoped(() => {
      const logits = allocatePadded(span.length, weight.rows);
      matmul({
        a: rows(hidden),
        b: weight.operand(half),
        transposeB: true,
        bias: bias?.value,
        out: logits,
      });
      rowLosses({
        logits,
        labels: rows(allLabels),
        losses: rows(losses),
        copy: copy && {
          ...copy,
          scores: rows(copy.scores),
          gate: rows(copy.gate),
          ranges: rows(copy.ranges),
        },
        gradientScale: tape && scale,
      });
      if (!dHidden) return;
      addLinearGradients(projection, rows(hidden), logits);
      matmul({ a: logits, b: weight.operand(half), out: rows(dHidden) });
    });
  }
  if (tape && dHidden) {
    tape.add(hidden, dHidden);
    for (const matrix of copy ? [copy.scores, copy.gate] : []) tape.add(matrix, matrix);
  }
  return losses;
}
