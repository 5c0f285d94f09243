// The end of every CPU product: a tile of sums goes from registers to the result.
import { int, routine, variable, when, type Value } from '../../wasm/assembler';
import {
  add,
  asFloats,
  less,
  load,
  loadOne,
  loop,
  multiply,
  multiplyAdd,
  splatInt,
  store,
  storeOne,
  subtract,
} from '../../wasm/simd';

/**
 * `terms` are added to the sums times `scale`, which is a float's bits. Strides are in bytes. `spill`
 * is the thread's own `SPILL_FLOATS`, for a tile that reaches past `columns`.
 */
export const DESTINATION = [
  'out',
  'outStride',
  'terms',
  'termStride',
  'scale',
  'columns',
  'spill',
] as const;
export type Destination = Record<(typeof DESTINATION)[number], Value>;

const SPILL_STRIDE = 64;
export const SPILL_FLOATS = 128;

/** The part of a destination from one element on. */
export const movedBy = (to: Destination, row: Value, column: Value): Destination => ({
  ...to,
  out: add(to.out, multiply(row, to.outStride), multiply(column, 4)),
  terms: add(to.terms, multiply(row, to.termStride), multiply(column, 4)),
  columns: subtract(to.columns, column),
});

const storeSpilled = routine([...DESTINATION, 'rows'], (u) => {
  const scale = variable(asFloats(splatInt(u.scale)));
  loop(0, u.rows, 1, (row) => {
    loop(0, u.columns, 1, (column) => {
      const { out, terms } = movedBy(u, row, column);
      const sum = loadOne(add(u.spill, multiply(row, SPILL_STRIDE), multiply(column, 4)));
      storeOne(out, multiplyAdd(sum, scale, loadOne(terms)));
    });
  });
});

/** `sums` is `[rows, width / 4]`. Nothing is read or written past `columns`. */
export function storeTile(sums: Value[][], to: Destination): void {
  when(
    less(to.columns, 4 * sums[0].length),
    () => {
      sums.forEach((vectors, row) => {
        vectors.forEach((sum, at) => store(to.spill, sum, row * SPILL_STRIDE + 16 * at));
      });
      storeSpilled({ ...to, rows: int(sums.length) });
    },
    () => {
      const scale = variable(asFloats(splatInt(to.scale)));
      const out = variable(to.out);
      const terms = variable(to.terms);
      for (const vectors of sums) {
        vectors
          .map((sum, at) => variable(multiplyAdd(sum, scale, load(terms, 16 * at))))
          .forEach((result, at) => store(out, result, 16 * at));
        out.set(add(out, to.outStride));
        terms.set(add(terms, to.termStride));
      }
    },
  );
}
