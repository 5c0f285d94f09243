// The product of two matrices of floats, inside a kernel. A block of `b` is packed into strips, which
// stay in the second-level cache. A few rows of `a` at a time are read where they lie, and sweep them.
import type { Matrix } from '../../matrix';
import { int, routine, variable, when, type Value } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { scratch, type Rows } from '../../wasm/kernel';
import {
  add,
  and,
  constant,
  divide,
  features,
  firstLane,
  forCount,
  indices,
  load,
  loadOne,
  loop,
  multiply,
  multiplyAdd,
  smaller,
  store,
  subtract,
  zeros,
} from '../../wasm/simd';
import { stripCutter, transposeBlock } from './packCpu';
import { DESTINATION, movedBy, SPILL_FLOATS, storeTile } from './storeTileCpu';

/**
 * A tile's sums are kept in registers. In Chromium on Zen 5, the inner loop alone did 71 GFLOP/s on one
 * core with 6 by 8, 65 with 4 by 8, and 33 with 4 by 12, which spills. Its shape changes no result.
 */
export const TILE_ROWS = 6;
export const tileColumns = (): number => (features.wideTiles ? 16 : 8);
const UNROLLED = 4;
const BLOCK_DEPTH = 256;
const BLOCK_COLUMNS = 256;
/** Rows of a transposed `a` that are turned round at once: whole tiles, and whole vectors. */
const BAND_ROWS = 48;

const CACHE_LINE = 64;
/** A line is added to each of these, so that neighbours fall into different sets of the cache. */
const stripBytes = () => 4 * BLOCK_DEPTH * tileColumns() + CACHE_LINE;
const BAND_STRIDE = 4 * BLOCK_DEPTH + CACHE_LINE;

/** A thread's space holds a spilled tile, a row of zeros, a band and the strips. */
const ZEROS_AT = 4 * SPILL_FLOATS;
const BAND_AT = ZEROS_AT + 4 * BLOCK_COLUMNS;
const STRIPS_AT = BAND_AT + BAND_ROWS * BAND_STRIDE;
const SPACE_BYTES = STRIPS_AT + BLOCK_COLUMNS * BAND_STRIDE;

/** A row for each thread to pack operands in. */
export const packingSpace = (): Matrix =>
  scratch('packing', cpuThreads().count, (SPACE_BYTES + CACHE_LINE) / 4);

/** By height: each multiplies that many rows by all the strips. */
const ROW_MULTIPLIERS = indices(TILE_ROWS + 1).map((height) =>
  routine(['a', 'aStride', 'strips', 'depth', ...DESTINATION], (u) => {
    const width = tileColumns();
    const strip = variable(u.strips);
    const vectors = indices(width / 4);
    loop(0, u.columns, width, (left) => {
      const rows = indices(height).map((row) => variable(add(u.a, multiply(u.aStride, row))));
      const sums = rows.map(() => vectors.map(() => variable(zeros())));
      const b = variable(strip);
      const advance = (steps: number) => {
        for (const k of indices(steps)) {
          const columns = vectors.map((at) => variable(load(b, 4 * width * k + 16 * at)));
          rows.forEach((a, row) => {
            const factor = variable(loadOne(a, 4 * k));
            sums[row].forEach((sum, at) => sum.set(multiplyAdd(factor, columns[at], sum)));
          });
        }
        for (const a of rows) a.set(add(a, 4 * steps));
        b.set(add(b, 4 * width * steps));
      };
      const whole = and(u.depth, -UNROLLED);
      loop(0, whole, UNROLLED, () => advance(UNROLLED));
      loop(whole, u.depth, 1, () => advance(1));
      storeTile(sums, movedBy(u, int(0), left));
      strip.set(add(strip, stripBytes()));
    });
  }),
);

/** The part of a matrix from one element on. */
export function from({ start, stride }: Rows, row: Value, column: Value): Rows {
  return { start: variable(add(start, multiply(row, stride), multiply(column, 4))), stride };
}

function packBlock(b: Rows, transposed: boolean, to: Value, depth: Value, columns: Value): void {
  const width = tileColumns();
  if (!transposed) {
    const cutIntoStrips = stripCutter(width, stripBytes());
    cutIntoStrips({ from: b.start, fromStride: b.stride, rows: depth, columns, to });
    return;
  }
  loop(0, columns, width, (left) => {
    transposeBlock({
      from: add(b.start, multiply(left, b.stride)),
      fromStride: b.stride,
      rows: subtract(columns, left),
      columns: depth,
      width: int(width),
      to: add(to, multiply(divide(left, width), stripBytes())),
      toStride: int(4 * width),
    });
  });
}

/** `spill` is the start of the thread's space. `terms` is zero if there are none. */
const blockMultiplier = (transposeA: boolean, transposeB: boolean) =>
  routine(['a', 'aStride', 'b', 'bStride', 'rows', 'depth', ...DESTINATION], (u) => {
    const a = { start: u.a, stride: u.aStride };
    const b = { start: u.b, stride: u.bStride };
    const strips = add(u.spill, STRIPS_AT);
    const zeroRow = add(u.spill, ZEROS_AT);
    loop(0, multiply(smaller(u.columns, BLOCK_COLUMNS), 4), 16, (at) => {
      store(add(zeroRow, at), zeros());
    });
    loop(0, u.columns, BLOCK_COLUMNS, (left) => {
      const columns = variable(smaller(subtract(u.columns, left), BLOCK_COLUMNS));
      const out = variable(add(u.out, multiply(left, 4)));
      const terms = variable(zeroRow);
      const termStride = variable(u.termStride);
      when(u.terms, () => terms.set(add(u.terms, multiply(left, 4))));
      loop(0, u.depth, BLOCK_DEPTH, (k) => {
        const depth = variable(smaller(subtract(u.depth, k), BLOCK_DEPTH));
        packBlock(
          transposeB ? from(b, left, k) : from(b, k, left),
          transposeB,
          strips,
          depth,
          columns,
        );
        loop(0, u.rows, BAND_ROWS, (top) => {
          const rows = variable(smaller(subtract(u.rows, top), BAND_ROWS));
          const band = transposeA
            ? { start: add(u.spill, BAND_AT), stride: int(BAND_STRIDE) }
            : from(a, top, k);
          if (transposeA) {
            transposeBlock({
              from: from(a, k, top).start,
              fromStride: a.stride,
              rows: depth,
              columns: rows,
              width: depth,
              to: band.start,
              toStride: band.stride,
            });
          }
          loop(0, rows, TILE_ROWS, (row) => {
            const tile = {
              ...movedBy({ ...u, out, terms, termStride, columns }, add(top, row), int(0)),
              a: add(band.start, multiply(row, band.stride)),
              aStride: band.stride,
              strips,
              depth,
            };
            forCount(subtract(rows, row), TILE_ROWS, (height) => ROW_MULTIPLIERS[height](tile));
          });
        });
        terms.set(out);
        termStride.set(u.outStride);
      });
    });
  });

const BLOCK_MULTIPLIERS = [false, true].map((transposeA) =>
  [false, true].map((transposeB) => blockMultiplier(transposeA, transposeB)),
);

export interface InnerProduct
  extends Record<'a' | 'b' | 'out', Rows>, Record<'rows' | 'columns' | 'depth' | 'space', Value> {
  transposeA?: boolean;
  transposeB?: boolean;
  scale?: Value;
  /** What is added to the product: the result's old values, or a bias with a stride of zero. */
  terms?: Rows;
}

/** `space` is the thread's row of `packingSpace`. */
export function product(args: InnerProduct): void {
  const { a, b, out, terms, rows, columns, depth, transposeA = false, transposeB = false } = args;
  BLOCK_MULTIPLIERS[Number(transposeA)][Number(transposeB)]({
    a: a.start,
    aStride: a.stride,
    b: b.start,
    bStride: b.stride,
    out: out.start,
    outStride: out.stride,
    terms: terms?.start ?? int(0),
    termStride: terms?.stride ?? int(0),
    scale: firstLane(args.scale ?? constant('floats', 1)),
    spill: and(add(args.space, CACHE_LINE - 1), -CACHE_LINE),
    rows,
    columns,
    depth,
  });
}
