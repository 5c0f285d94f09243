// Copies blocks of a product's operands into the order that its inner loop reads. Strides are in bytes.
import { routine, variable, when } from '../../wasm/assembler';
import {
  add,
  and,
  indices,
  less,
  load,
  loadLane,
  loadOne,
  loop,
  multiply,
  smaller,
  store,
  storeOne,
  subtract,
  transpose,
  zeros,
} from '../../wasm/simd';

/** Writes `[columns, width]` from `[rows, columns]`. Up to `width`, the last row is repeated. */
export const transposeBlock = routine(
  ['from', 'fromStride', 'rows', 'columns', 'width', 'to', 'toStride'],
  (u) => {
    const whole = variable(multiply(and(u.columns, -4), 4));
    loop(0, u.width, 4, (first) => {
      const rows = indices(4).map((lane) => {
        const row = smaller(add(first, lane), subtract(u.rows, 1));
        return variable(add(u.from, multiply(row, u.fromStride)));
      });
      const to = variable(add(u.to, multiply(first, 4)));
      loop(0, whole, 16, (at) => {
        for (const column of transpose(rows.map((row) => variable(load(add(row, at)))))) {
          store(to, column);
          to.set(add(to, u.toStride));
        }
      });
      loop(whole, multiply(u.columns, 4), 4, (at) => {
        store(
          to,
          rows.reduce((column, row, lane) => loadLane(add(row, at), column, lane), zeros()),
        );
        to.set(add(to, u.toStride));
      });
    });
  },
);

/** Cuts `[rows, columns]` into strips of `[rows, width]`, `stripBytes` apart. Zeros fill the last. */
export const stripCutter = (width: number, stripBytes: number) =>
  routine(['from', 'fromStride', 'rows', 'columns', 'to'], (u) => {
    const whole = variable(multiply(and(u.columns, -width), 4));
    const end = variable(multiply(u.columns, 4));
    const offsets = indices(width / 4).map((vector) => 16 * vector);
    loop(0, u.rows, 1, (row) => {
      const from = variable(add(u.from, multiply(row, u.fromStride)));
      const to = variable(add(u.to, multiply(row, 4 * width)));
      loop(0, whole, 4 * width, (at) => {
        for (const offset of offsets) store(to, load(add(from, at), offset), offset);
        to.set(add(to, stripBytes));
      });
      when(less(whole, end), () => {
        for (const offset of offsets) store(to, zeros(), offset);
        loop(whole, end, 4, (at) => storeOne(add(to, subtract(at, whole)), loadOne(add(from, at))));
      });
    });
  });
