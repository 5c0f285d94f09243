import type { Matrix, Span } from '../../matrix';
import type { Pass } from '../../pass';
import { combineRows } from '../reshape';

/** The mean of each span's rows: `[tokens, width]` to `[spans, width]`. */
export function meanPool(pass: Pass, x: Matrix, spans: readonly Span[]): Matrix {
  const perRow = (value: (span: Span, index: number, offset: number) => number) =>
    spans.flatMap((span, index) =>
      Array.from({ length: span.length }, (_, offset) => value(span, index, offset)),
    );
  const map = {
    from: Int32Array.from(perRow(({ start }, _, offset) => start + offset)),
    to: Int32Array.from(perRow((_, index) => index)),
    weights: Float32Array.from(perRow(({ length }) => 1 / length)),
  };
  return combineRows(pass, x, map, spans.length);
}
