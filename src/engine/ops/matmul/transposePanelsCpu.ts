// A backward pass sums down the weights' rows, across their blocks. So each block of columns is first
// transposed into panels of its own: bf16 exactly, and q8 and q4 rounded again, to q8.
import { BLOCK_SIZE, BLOCK_WORDS, type Quantization } from '../../quantization';
import { routine, variable, type Value } from '../../wasm/assembler';
import { PANEL_ROWS, SUM_BITS, SUM_MASK, WORD_STEP } from '../../wasm/panels';
import {
  add,
  and,
  asInts,
  indices,
  load,
  loop,
  multiply,
  shuffle,
  storeOne,
  subtract,
  xor,
} from '../../wasm/simd';
import { UNPACKERS } from '../dequantize/cpu';
import { asBytes, inPairs, roundToEightBits, sumOf } from './levelsCpu';

export const TRANSPOSED_FORMAT = { bf16: 'bf16', q8: 'q8', q4: 'q8' } as const;

function storeWords(block: Value, first: number, vectors: Value[]): void {
  for (const word of indices(4 * vectors.length))
    storeOne(block, vectors[word >> 2], (first + word) * WORD_STEP, word & 3);
}

/** Each writes eight vectors as one row's block in a panel. */
const PACKERS = {
  bf16(values: Value[], block: Value) {
    const upperHalves = indices(8).map((lane) => 2 * lane + 1);
    storeWords(
      block,
      0,
      inPairs(values, (a, b) => shuffle(a, b, upperHalves)),
    );
  },
  q8(values: Value[], block: Value) {
    const { scale, levels } = roundToEightBits(values);
    const rounded = and(add(asInts(scale), 2 ** (SUM_BITS - 1)), ~SUM_MASK);
    storeOne(block, xor(rounded, and(multiply(sumOf(levels), -1), SUM_MASK)));
    storeWords(block, 1, asBytes(levels));
  },
};

/**
 * `from` is a block in the first of `rows` rows. Its 32 columns become the rows of four panels at `to`.
 * The strides are bytes for a row.
 */
export function panelTransposer(format: Quantization) {
  const unpacker = UNPACKERS[format];
  const { headerWords, weightsPerWord } = unpacker;
  const target = TRANSPOSED_FORMAT[format];
  return routine(['from', 'fromStride', 'rows', 'to', 'toStride'], (u) => {
    const to = variable(u.to);
    loop(0, u.rows, BLOCK_SIZE, (row) => {
      const panels = indices(BLOCK_SIZE / PANEL_ROWS).map((panel) =>
        variable(add(u.from, multiply(add(row, panel * PANEL_ROWS), u.fromStride))),
      );
      loop(0, BLOCK_SIZE, weightsPerWord, (column) => {
        const word = variable(multiply(column, WORD_STEP / weightsPerWord));
        const lane = and(column, PANEL_ROWS - 1);
        const first = variable(
          add(to, multiply(subtract(column, lane), u.toStride), multiply(lane, 4)),
        );
        for (const index of indices(weightsPerWord)) {
          const values = panels.flatMap((panel) =>
            [0, 16].map((half) => {
              const words = load(add(panel, word), headerWords * WORD_STEP + half);
              return variable(unpacker.weight(words, index, load(panel, half)));
            }),
          );
          PACKERS[target](values, variable(add(first, 4 * index)));
        }
      });
      to.set(add(to, BLOCK_WORDS[target] * WORD_STEP));
    });
  });
}
