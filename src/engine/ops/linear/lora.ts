// Low-rank adaptation (https://arxiv.org/abs/2106.09685): adds scale * B A dropout(x) to a layer's output.
import { allocate, sliceColumns, type Matrix } from '../../matrix';
import type { Parameter } from '../../parameter';
import type { Pass } from '../../pass';
import { dropout } from '../dropout';
import { matmul } from '../matmul';

export interface Lora {
  /** `[rank, inputs]`. */
  a: Parameter;
  /** `[outputs, rank]`. */
  b: Parameter;
  /** Its first column in the output of a fused layer. */
  start: number;
  scale: number;
  dropout: number;
}

/** Adds to `out` in place, so no op may have saved it. */
export function addLora(pass: Pass, input: Matrix, lora: Lora, out: Matrix): void {
  const { a, b, scale } = lora;
  const { tape } = pass;
  const columnsOf = (matrix: Matrix) => sliceColumns(matrix, lora.start, b.rows);
  const x = dropout(pass, input, lora.dropout);
  const lowRank = allocate(x.rows, a.rows);
  matmul({ a: x, b: a.value, transposeB: true, out: lowRank, scale });
  matmul({ a: lowRank, b: b.value, transposeB: true, out: columnsOf(out), accumulate: true });

  if (!tape || !(a.trainable || tape.tracks(x))) return;
  const passesOn = tape.tracks(out);
  tape.record(out, a.trainable ? [x, lowRank] : [], (dOut) => {
    const dLowRank = allocate(x.rows, a.rows);
    matmul({ a: columnsOf(dOut), b: b.value, out: dLowRank, scale });
    if (a.trainable) {
      matmul({
        a: columnsOf(dOut),
        transposeA: true,
        b: lowRank,
        out: b.gradient,
        accumulate: true,
      });
      matmul({ a: dLowRank, transposeA: true, b: x, out: a.gradient, accumulate: true });
    }
    if (tape.tracks(x)) matmul({ a: dLowRank, b: a.value, ...tape.destination(x) });
    if (passesOn) tape.add(out, dOut);
  });
}
