// The product with quantised weights. The rows of `a` are encoded once, and a task multiplies them all
// by 32 columns of `b`. A forward pass reads the weights' panels where they lie, whether for one row or
// for thousands. Each sum runs through its blocks in order, so it depends on no other row.
import { sliceColumns, sliceRows, spansOf, type Matrix } from '../../matrix';
import { BLOCK_SIZE, BLOCK_WORDS, wordsPerRow, type Quantization } from '../../quantization';
import { int, routine, variable, when, type Value } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { byRows, eachTask, rowOf, scratch, zeroRow } from '../../wasm/kernel';
import { PANEL_ROWS, paddedRows, WORD_STEP } from '../../wasm/panels';
import {
  add,
  divide,
  firstLane,
  forCount,
  indices,
  less,
  load,
  loadOne,
  loop,
  multiply,
  remainder,
  smaller,
  store,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { blockDots } from './blockDotsCpu';
import { DESTINATION, movedBy, SPILL_FLOATS, storeTile } from './storeTileCpu';
import { panelTransposer, TRANSPOSED_FORMAT } from './transposePanelsCpu';
import type { Product } from './types';

/** In Chromium on Zen 5, 5 rows were about 5% faster than 4. */
const TILE_ROWS = 5;
/** These bound the working memory: more rows, or a longer sum in a backward pass, are taken in parts. */
const MOST_ROWS = 2048;
const MOST_DEPTH = 5120;

/** `[tiles, blocks * TILE_ROWS * recordWords]`. Zeros fill a last block. */
function encodeRows(a: Matrix, format: Quantization): Matrix {
  const dots = blockDots(format);
  const recordBytes = 4 * dots.recordWords;
  const records = scratch(
    'records',
    Math.ceil(a.rows / TILE_ROWS),
    Math.ceil(a.columns / BLOCK_SIZE) * TILE_ROWS * dots.recordWords,
  );
  const args = {
    matrices: { a, records, padded: scratch('last block', cpuThreads().count, BLOCK_SIZE) },
    ints: { columns: a.columns },
    variant: [format],
  };
  eachTask('encodeRows', byRows(a, 16), args, (row, u) => {
    const block = variable(rowOf(u.a, row));
    const tile = rowOf(u.records, divide(row, TILE_ROWS));
    const record = variable(add(tile, multiply(remainder(row, TILE_ROWS), recordBytes)));
    const vectors = indices(BLOCK_SIZE / 4);
    loop(0, u.columns, BLOCK_SIZE, (column) => {
      const left = subtract(u.columns, column);
      when(less(left, BLOCK_SIZE), () => {
        const padded = rowOf(u.padded, u.thread);
        for (const at of vectors) store(padded, zeros(), 16 * at);
        loop(0, multiply(left, 4), 4, (at) => storeOne(add(padded, at), loadOne(add(block, at))));
        block.set(padded);
      });
      dots.encode(
        vectors.map((at) => variable(load(block, 16 * at))),
        record,
      );
      block.set(add(block, 4 * BLOCK_SIZE));
      record.set(add(record, TILE_ROWS * recordBytes));
    });
  });
  return records;
}

/** Multiplies `height` rows by up to 32 columns. `bStride` is bytes for a row of weights. */
function tileMultiplier(format: Quantization, height: number) {
  const dots = blockDots(format);
  // One row of floats by one panel has two sums, and each would wait for its last addition.
  const panelCount = format === 'bf16' && height === 1 ? 2 : 1;
  return routine(['records', 'b', 'bStride', 'blocks', ...DESTINATION], (u) => {
    loop(0, u.columns, panelCount * PANEL_ROWS, (left) => {
      const records = variable(u.records);
      const panels = indices(panelCount).map((panel) =>
        variable(add(u.b, multiply(add(left, panel * PANEL_ROWS), u.bStride))),
      );
      const totals = indices(height).map(() =>
        indices(2 * panelCount).map(() => variable(zeros())),
      );
      loop(0, u.blocks, 1, () => {
        dots.accumulate(totals, {
          activations: (row, word) => loadOne(records, 4 * (row * dots.recordWords + word)),
          weights: (word) =>
            panels.flatMap((panel) => [0, 16].map((half) => load(panel, word * WORD_STEP + half))),
        });
        records.set(add(records, 4 * TILE_ROWS * dots.recordWords));
        for (const panel of panels) panel.set(add(panel, BLOCK_WORDS[format] * WORD_STEP));
      });
      storeTile(totals, movedBy(u, int(0), left));
    });
  });
}

function multiplyPart(product: Product, stored: Quantization): void {
  const { a, b, out, bias, transposeB = false, accumulate, scale = 1 } = product;
  const format = transposeB ? stored : TRANSPOSED_FORMAT[stored];
  const depth = paddedRows(a.columns);
  const transposedWords = wordsPerRow(depth, format);
  const args = {
    matrices: {
      records: encodeRows(a, format),
      b,
      out,
      terms: accumulate ? out : { ...(bias ?? zeroRow(out.columns)), stride: 0 },
      spill: scratch('spill', cpuThreads().count, SPILL_FLOATS),
      transposed: transposeB
        ? undefined
        : scratch('transposed panels', cpuThreads().count, BLOCK_SIZE * transposedWords),
    },
    ints: { rows: out.rows, columns: out.columns, depth, transposedStride: 4 * transposedWords },
    floats: { scale },
    variant: [stored],
  };
  const size = {
    tasks: Math.ceil(out.columns / BLOCK_SIZE),
    work: (out.rows + 4) * out.columns * depth,
  };
  eachTask('matmulQuantized', size, args, (task, u) => {
    const left = variable(multiply(task, BLOCK_SIZE));
    const weights: Record<'b' | 'bStride', Value> = u.transposed
      ? { b: rowOf(u.transposed, u.thread), bStride: u.transposedStride }
      : { b: rowOf(u.b, left), bStride: u.b.stride };
    if (u.transposed) {
      panelTransposer(stored)({
        from: add(u.b.start, multiply(task, BLOCK_WORDS[stored] * WORD_STEP)),
        fromStride: u.b.stride,
        rows: u.depth,
        to: weights.b,
        toStride: weights.bStride,
      });
    }
    loop(0, u.rows, TILE_ROWS, (top) => {
      const tile = {
        ...weights,
        records: rowOf(u.records, divide(top, TILE_ROWS)),
        blocks: divide(u.depth, BLOCK_SIZE),
        out: add(rowOf(u.out, top), multiply(left, 4)),
        outStride: u.out.stride,
        terms: add(rowOf(u.terms, top), multiply(left, 4)),
        termStride: u.terms.stride,
        scale: firstLane(u.scale),
        spill: rowOf(u.spill, u.thread),
        columns: smaller(subtract(u.columns, left), BLOCK_SIZE),
      };
      forCount(subtract(u.rows, top), TILE_ROWS, (height) => tileMultiplier(format, height)(tile));
    });
  });
}

export function matmulQuantized(product: Product, format: Quantization): void {
  const { a, b, out, transposeA, transposeB } = product;
  if (transposeA) throw new Error('A product with quantised weights cannot transpose `a`.');
  if (b.offset % (BLOCK_SIZE * b.stride) !== 0)
    throw new Error(`A slice of quantised weights must start at a multiple of ${BLOCK_SIZE} rows.`);
  for (const rows of spansOf(out.rows, MOST_ROWS)) {
    for (const depth of spansOf(a.columns, transposeB ? a.columns : MOST_DEPTH)) {
      const part = {
        ...product,
        a: sliceColumns(sliceRows(a, rows), depth.start, depth.length),
        b: transposeB ? b : sliceRows(b, depth),
        out: sliceRows(out, rows),
        accumulate: depth.start > 0 || product.accumulate,
      };
      multiplyPart(part, format);
    }
  }
}
