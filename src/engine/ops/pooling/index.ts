import { allocate, type Matrix, type Span } from '../../matrix';
import type { Pass } from '../../pass';
import { fill, rowNumbers, scatterAdd } from '../rows';

/** The mean of each packed sequence's rows: `[tokens, width]` to `[sequences, width]`. */
export function meanPool({ tape }: Pass, x: Matrix, spans: readonly Span[]): Matrix {
  const tokens = rowNumbers(x.rows);
  const sequences = new Int32Array(x.rows);
  const weights = new Float32Array(x.rows);
  spans.forEach(({ start, length }, index) => {
    sequences.fill(index, start, start + length);
    weights.fill(1 / length, start, start + length);
  });
  const out = allocate(spans.length, x.columns);
  fill(out, 0);
  scatterAdd(x, out, { from: tokens, to: sequences, weights });

  if (tape?.tracks(x)) {
    tape.record(out, [], (gradient) => {
      const { out: dx, accumulate } = tape.destination(x);
      if (!accumulate) fill(dx, 0);
      scatterAdd(gradient, dx, { from: sequences, to: tokens, weights });
    });
  }
  return out;
}
