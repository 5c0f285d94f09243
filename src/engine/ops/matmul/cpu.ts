// Blocks of both operands are packed so that the inner loop reads in order, whatever their strides.
// It keeps 4 x 8 sums in registers: with 16 of them, larger tiles spill.
import type { Matrix } from '../../matrix';
import type { Quantization } from '../../quantization';
import { int, repeatWhile, routine, variable, when, type Value } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { eachTask, rowOf, scratch, type Rows } from '../../wasm/kernel';
import {
  add,
  and,
  divide,
  equal,
  less,
  load,
  loadLane,
  loadOne,
  loop,
  multiply,
  multiplyAdd,
  remainder,
  smaller,
  store,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { activateCpu } from '../activation/cpu';
import type { Product } from './types';
import { unpackStrip, unpackStripTransposed } from './unpackCpu';

/** A block of `a` stays in the second-level cache, and a strip of `b` in the first. */
const BLOCK_ROWS = 256;
const BLOCK_DEPTH = 256;
const FOUR = [0, 1, 2, 3];

/** Copies four lanes, `depth` times, to `step` bytes apart. Missing lanes repeat the last one. */
const pack = routine(['from', 'across', 'along', 'lanes', 'depth', 'to', 'step'], (u) => {
  const from = variable(u.from);
  const to = variable(u.to);
  const copy = (value: Value) => {
    loop(0, u.depth, 1, () => {
      store(to, value);
      from.set(add(from, u.along));
      to.set(add(to, u.step));
    });
  };
  const gather = () => {
    const offsets = [1, 2, 3].map((lane) =>
      variable(multiply(smaller(subtract(u.lanes, 1), lane), u.across)),
    );
    copy(
      offsets.reduce(
        (lanes, offset, index) => loadLane(add(from, offset), lanes, index + 1),
        loadOne(from),
      ),
    );
  };
  when(
    and(equal(u.across, 4), less(int(3), u.lanes)),
    () => {
      copy(load(from));
    },
    gather,
  );
});

/** Stores `terms` plus `sums` in the first `columns` of four. */
function finish(out: Value, terms: Value, sums: Value, columns: Value): void {
  when(
    less(int(3), columns),
    () => {
      store(out, add(load(terms), sums));
    },
    () => {
      for (const lane of [0, 1, 2]) {
        when(less(int(lane), columns), () => {
          storeOne(out, add(loadOne(terms, 4 * lane), sums), 4 * lane, lane);
        });
      }
    },
  );
}

/** One strip of eight columns, from packed operands. */
const multiplyStrip = routine(
  ['a', 'b', 'rows', 'columns', 'depth', 'out', 'outStride', 'terms', 'termStride'],
  (u) => {
    const a = variable(u.a);
    const end = variable(add(u.b, multiply(u.depth, 32)));
    loop(0, u.rows, 4, (first) => {
      const sums = FOUR.map(() => [variable(zeros()), variable(zeros())]);
      const b = variable(u.b);
      repeatWhile(subtract(end, b), () => {
        const halves = [variable(load(b)), variable(load(b, 16))];
        for (const row of FOUR) {
          const factor = variable(loadOne(a, 4 * row));
          sums[row].forEach((sum, half) => {
            sum.set(multiplyAdd(factor, halves[half], sum));
          });
        }
        a.set(add(a, 16));
        b.set(add(b, 32));
      });
      for (const row of FOUR) {
        when(less(add(first, row), u.rows), () => {
          const out = rowOf({ start: u.out, stride: u.outStride }, add(first, row));
          const terms = rowOf({ start: u.terms, stride: u.termStride }, add(first, row));
          sums[row].forEach((sum, half) => {
            finish(add(out, 16 * half), add(terms, 16 * half), sum, subtract(u.columns, 4 * half));
          });
        });
      }
    });
  },
);

/** `b`'s strides are in bytes. If it is quantised, its columns are found by number, from `bFirstColumn`. */
const BLOCK_ARGUMENTS = [
  'a',
  'aRow',
  'aDepth',
  'b',
  'bDepth',
  'bColumn',
  'bFirstColumn',
  'out',
  'outStride',
  'terms',
  'termStride',
  'rows',
  'columns',
  'depth',
  'space',
] as const;
type BlockArguments = Record<(typeof BLOCK_ARGUMENTS)[number], Value>;

/** Fills `strip` with `[depth, 8]` of `b`, from the sum's step `k` and the result's column `left`. */
type StripPacker = (
  u: BlockArguments,
  at: Record<'strip' | 'k' | 'left' | 'depth' | 'columns', Value>,
) => void;

const packFloats: StripPacker = (u, { strip, k, left, depth, columns }) => {
  loop(0, columns, 4, (column) => {
    const from = add(u.b, multiply(add(left, column), u.bColumn), multiply(k, u.bDepth));
    pack({
      from,
      across: u.bColumn,
      along: u.bDepth,
      lanes: subtract(columns, column),
      depth,
      to: add(strip, multiply(column, 4)),
      step: int(32),
    });
  });
};

const packQuantized =
  (format: Quantization, transposeB = false): StripPacker =>
  (u, { strip, k, left, depth, columns }) => {
    const shared = { weights: u.b, depth, strip };
    if (transposeB)
      unpackStripTransposed(
        format,
        { ...shared, stride: u.bColumn, row: left, column: k },
        columns,
      );
    else
      unpackStrip(format, {
        ...shared,
        stride: u.bDepth,
        row: k,
        column: add(u.bFirstColumn, left),
      });
  };

const blockMultiplier = (packStrip: StripPacker) =>
  routine(BLOCK_ARGUMENTS, (u) => {
    const strip = add(u.space, 32);
    const block = add(u.space, 32 + 32 * BLOCK_DEPTH);
    for (const half of [0, 16]) store(u.space, zeros(), half);
    loop(0, u.rows, BLOCK_ROWS, (top) => {
      const rows = variable(smaller(subtract(u.rows, top), BLOCK_ROWS));
      loop(0, u.depth, BLOCK_DEPTH, (k) => {
        const depth = variable(smaller(subtract(u.depth, k), BLOCK_DEPTH));
        loop(0, rows, 4, (row) => {
          const from = add(u.a, multiply(add(top, row), u.aRow), multiply(k, u.aDepth));
          pack({
            from,
            across: u.aRow,
            along: u.aDepth,
            lanes: subtract(rows, row),
            depth,
            to: add(block, multiply(row, depth, 4)),
            step: int(16),
          });
        });
        loop(0, u.columns, 8, (left) => {
          const columns = variable(smaller(subtract(u.columns, left), 8));
          packStrip(u, { strip, k, left, depth, columns });
          const out = variable(add(u.out, multiply(top, u.outStride), multiply(left, 4)));
          const terms = variable(u.space);
          const termStride = variable(u.termStride);
          when(u.terms, () => {
            terms.set(add(u.terms, multiply(top, u.termStride), multiply(left, 4)));
          });
          when(k, () => {
            terms.set(out);
            termStride.set(u.outStride);
          });
          multiplyStrip({
            a: block,
            b: strip,
            rows,
            columns,
            depth,
            out,
            outStride: u.outStride,
            terms,
            termStride,
          });
        });
      });
    });
  });

const multiplyFloats = blockMultiplier(packFloats);

/** A row for each thread to pack operands in. */
export const packingSpace = (): Matrix =>
  scratch('packing', cpuThreads().count, 16 + (8 + BLOCK_ROWS) * BLOCK_DEPTH);

export interface InnerProduct
  extends Record<'a' | 'b' | 'out', Rows>, Record<'rows' | 'columns' | 'depth' | 'space', Value> {
  transposeA?: boolean;
  transposeB?: boolean;
  /** What is added to the product: the result's old values, or a bias with a stride of zero. */
  terms?: Rows;
  quantized?: { format: Quantization; firstColumn: Value };
}

/** A product inside a kernel. `space` is the thread's row of `packingSpace`. */
export function product({
  a,
  b,
  out,
  terms,
  transposeA,
  transposeB,
  quantized,
  ...sizes
}: InnerProduct): void {
  const [aRow, aDepth] = transposeA ? [int(4), a.stride] : [a.stride, int(4)];
  const [bDepth, bColumn] = transposeB ? [int(4), b.stride] : [b.stride, int(4)];
  const added = { terms: terms?.start ?? int(0), termStride: terms?.stride ?? int(0) };
  const multiplyBlocks = quantized
    ? blockMultiplier(packQuantized(quantized.format, transposeB))
    : multiplyFloats;
  multiplyBlocks({
    a: a.start,
    aRow,
    aDepth,
    b: b.start,
    bDepth,
    bColumn,
    bFirstColumn: quantized?.firstColumn ?? int(0),
    out: out.start,
    outStride: out.stride,
    ...added,
    ...sizes,
  });
}

/** The part of a matrix from one element on. */
export function from({ start, stride }: Rows, row: Value, column: Value): Rows {
  return { start: variable(add(start, multiply(row, stride), multiply(column, 4))), stride };
}

export function matmulCpu({
  a,
  b,
  out,
  bias,
  epilogue,
  transposeA = false,
  transposeB = false,
  accumulate = false,
}: Product): void {
  if (accumulate && bias) throw new Error('A product cannot both accumulate and add a bias.');
  const { rows, columns } = out;
  const { quantization } = b;
  const depth = transposeA ? a.rows : a.columns;
  // Tiles are halved along their longer side until every thread has a few.
  const { count } = cpuThreads();
  let down = 1;
  let across = 1;
  while (count > 1 && down * across < 2 * count && Math.max(rows / down, columns / across) >= 64) {
    if (rows / down > columns / across) down *= 2;
    else across *= 2;
  }
  const height = 4 * Math.ceil(rows / down / 4);
  const width = 8 * Math.ceil(columns / across / 8);
  const args = {
    matrices: { a, b, out, bias, packing: packingSpace() },
    ints: { rows, columns, depth, height, width, across },
    variant: [transposeA, transposeB, accumulate, quantization ?? 'f32'],
  };
  eachTask(
    'matmul',
    { tasks: down * across, work: 2 * (rows + 4) * columns * depth },
    args,
    (tile, u) => {
      const top = variable(multiply(divide(tile, u.across), u.height));
      const left = variable(multiply(remainder(tile, u.across), u.width));
      const result = from(u.out, top, left);
      product({
        a: transposeA ? from(u.a, int(0), top) : from(u.a, top, int(0)),
        b: transposeB ? from(u.b, left, int(0)) : from(u.b, int(0), quantization ? int(0) : left),
        quantized: quantization && { format: quantization, firstColumn: left },
        out: result,
        terms: accumulate ? result : u.bias && { ...from(u.bias, int(0), left), stride: int(0) },
        rows: smaller(subtract(u.rows, top), u.height),
        columns: smaller(subtract(u.columns, left), u.width),
        depth: u.depth,
        space: rowOf(u.packing, u.thread),
        transposeA,
        transposeB,
      });
    },
  );
  if (epilogue) activateCpu({ ...epilogue, x: out, up: undefined });
}
