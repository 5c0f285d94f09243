// Reads quantised weights as floats, from the layout of wasm/panels.ts.
import type { Matrix } from '../../matrix';
import { BLOCK_SIZE, BLOCK_WORDS, type Quantization } from '../../quantization';
import { variable, type Value } from '../../wasm/assembler';
import { byRows, eachTask, rowOf } from '../../wasm/kernel';
import { PANEL_ROWS, SUM_MASK, WORD_STEP } from '../../wasm/panels';
import {
  add,
  and,
  asFloats,
  asInts,
  loadInt,
  loadOne,
  loop,
  multiply,
  multiplyAdd,
  shiftLeft,
  shiftRight,
  shiftRightSigned,
  storeOne,
  subtract,
  toFloats,
} from '../../wasm/simd';

/** The lower (0) or upper (1) bf16 of each word. A bf16 is the top half of an f32. */
export const bf16Of = (word: Value, half: number): Value =>
  asFloats(half === 0 ? shiftLeft(word, 16) : and(asInts(word), ~0xffff));

export const q8ScaleOf = (header: Value): Value => asFloats(and(asInts(header), ~SUM_MASK));

interface Unpacker {
  headerWords: number;
  weightsPerWord: number;
  /** One of the weights in each lane's word. */
  weight(word: Value, index: number, header: Value): Value;
}

export const UNPACKERS: Record<Quantization, Unpacker> = {
  bf16: { headerWords: 0, weightsPerWord: 2, weight: bf16Of },
  q8: {
    headerWords: 1,
    weightsPerWord: 4,
    weight(word, index, header) {
      const level = shiftRightSigned(shiftLeft(word, 24 - 8 * index), 24);
      return multiply(toFloats(level), q8ScaleOf(header));
    },
  },
  q4: {
    headerWords: 1,
    weightsPerWord: 8,
    weight(word, index, header) {
      const level = and(shiftRight(word, 4 * index), 15);
      return multiplyAdd(toFloats(level), bf16Of(header, 0), bf16Of(header, 1));
    },
  },
};

export function dequantizeRowsCpu(
  format: Quantization,
  table: Matrix,
  ids: Matrix,
  out: Matrix,
): void {
  const unpacker = UNPACKERS[format];
  const { headerWords, weightsPerWord } = unpacker;
  const args = { matrices: { table, ids, out }, ints: { columns: out.columns }, variant: [format] };
  eachTask('dequantizeRows', byRows(out, 16), args, (token, u) => {
    const id = variable(loadInt(rowOf(u.ids, token)));
    const lane = and(id, PANEL_ROWS - 1);
    const block = variable(add(rowOf(u.table, subtract(id, lane)), multiply(lane, 4)));
    const result = variable(rowOf(u.out, token));
    loop(0, u.columns, BLOCK_SIZE, () => {
      const header = variable(loadOne(block));
      loop(headerWords * WORD_STEP, BLOCK_WORDS[format] * WORD_STEP, WORD_STEP, (at) => {
        const word = variable(loadOne(add(block, at)));
        for (let index = 0; index < weightsPerWord; index++)
          storeOne(result, unpacker.weight(word, index, header), 4 * index);
        result.set(add(result, 4 * weightsPerWord));
      });
      block.set(add(block, BLOCK_WORDS[format] * WORD_STEP));
    });
  });
}
