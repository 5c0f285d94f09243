import type { Matrix } from '../../matrix';
import { BLOCK_SIZE, BLOCK_WORDS, type Quantization } from '../../quantization';
import { variable, type Value } from '../../wasm/assembler';
import { byRows, eachTask, rowOf } from '../../wasm/kernel';
import {
  add,
  and,
  asFloats,
  constant,
  load,
  loadInt,
  loadOne,
  loadSignedBytes,
  loop,
  multiply,
  multiplyAdd,
  shiftLeft,
  shiftRight,
  shuffle,
  store,
  toFloats,
  widenHigh,
  widenLow,
  zeros,
} from '../../wasm/simd';

const HEADER_BYTES = 4;

/** A bf16 is the top half of an f32. */
function widenBf16(halves: Value, first: number): Value {
  const lanes = [0, 1, 2, 3].flatMap((lane) => [0, 8 + first + lane]);
  return shuffle(zeros(), halves, lanes);
}

const UNPACKERS: Record<Quantization, (block: Value, within: Value) => Value[]> = {
  bf16(block, within) {
    const halves = variable(load(add(block, multiply(within, 2))));
    return [widenBf16(halves, 0), widenBf16(halves, 4)];
  },
  q8(block, within) {
    const scale = variable(loadOne(block));
    const bytes = variable(loadSignedBytes(add(block, within), HEADER_BYTES));
    return [widenLow(bytes), widenHigh(bytes)].map((ints) => multiply(toFloats(ints), scale));
  },
  q4(block, within) {
    const header = variable(loadOne(block));
    const minimum = variable(asFloats(shiftLeft(shiftRight(header, 16), 16)));
    // Each lane masks its nibble where it lies, and its scale makes up for the position.
    const scales = variable(
      multiply(asFloats(shiftLeft(header, 16)), constant('floats', 1, 2 ** -4, 2 ** -8, 2 ** -12)),
    );
    const masks = constant('ints', 0xf, 0xf0, 0xf00, 0xf000);
    const word = variable(loadOne(add(block, shiftRight(within, 1)), HEADER_BYTES));
    return [word, shiftRight(word, 16)].map((nibbles) =>
      multiplyAdd(toFloats(and(masks, nibbles)), scales, minimum),
    );
  },
};

/** Where a column lies in a row: its block's offset in bytes, and its index in the block. */
export function locate(format: Quantization, column: Value): Record<'block' | 'within', Value> {
  return {
    block: variable(multiply(shiftRight(column, Math.log2(BLOCK_SIZE)), 4 * BLOCK_WORDS[format])),
    within: variable(and(column, BLOCK_SIZE - 1)),
  };
}

/** Eight weights of a row, as two vectors. Their first column is a multiple of eight. */
export function unpackEight(
  format: Quantization,
  row: Value,
  { block, within }: ReturnType<typeof locate>,
): Value[] {
  return UNPACKERS[format](variable(add(row, block)), within).map((four) => variable(four));
}

export function dequantizeRowsCpu(
  format: Quantization,
  table: Matrix,
  ids: Matrix,
  out: Matrix,
): void {
  const args = { matrices: { table, ids, out }, ints: { columns: out.columns }, variant: [format] };
  eachTask('dequantizeRows', byRows(out, 4), args, (token, u) => {
    const row = rowOf(u.table, loadInt(rowOf(u.ids, token)));
    const result = rowOf(u.out, token);
    loop(0, u.columns, 8, (column) => {
      unpackEight(format, row, locate(format, column)).forEach((four, half) => {
        store(add(result, multiply(column, 4)), four, 16 * half);
      });
    });
  });
}
