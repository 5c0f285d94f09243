// The dot products of 32 activations with a block of quantised weights, in each format.
//
// With q8 and q4 the activations are rounded too, by block, and the dot products are exact integers.
// One operand of relaxed SIMD's dot product must be from 0 to 127. A q4 level is, so its activations
// get 8 bits. With q8 they get 7 and a zero point, which the sum in the weights' header takes out.
// Without relaxed SIMD, 16-bit dot products give the same integers.
import { BLOCK_SIZE, type Quantization } from '../../quantization';
import { variable, type Value, type Variable } from '../../wasm/assembler';
import { SUM_BITS } from '../../wasm/panels';
import {
  add,
  and,
  byteOf16,
  constant,
  dot16,
  dot8Add,
  features,
  indices,
  multiply,
  multiplyAdd,
  shiftLeft,
  shiftRight,
  shiftRightSigned,
  shuffle,
  store,
  storeOne,
  toFloats,
  asInts,
} from '../../wasm/simd';
import { bf16Of, q8ScaleOf, UNPACKERS } from '../dequantize/cpu';
import { asBytes, asShorts, roundToEightBits, roundToSevenBits, sumOf } from './levelsCpu';

/** One block of a tile. */
export interface BlockOperands {
  /** A word of a row's record, in every lane. */
  activations: (row: number, word: number) => Value;
  /** A word of the block, for each four of the tile's columns. */
  weights: (word: number) => Value[];
}

export interface BlockDots {
  /** The size of a record, which holds a block of one row's activations. */
  recordWords: number;
  /** Writes the record of eight vectors. */
  encode(values: Value[], record: Value): void;
  /** `totals` is `[rows, columns / 4]`. */
  accumulate(totals: Variable[][], operands: BlockOperands): void;
}

/** Updates every sum with its row's factor and its columns' vector. */
function outerProduct(
  sums: Variable[][],
  factorOf: (row: number) => Value,
  columns: Value[],
  update: (sum: Value, factor: Value, column: Value, row: number, at: number) => Value,
): void {
  const held = columns.map((column) => variable(column));
  sums.forEach((vectors, row) => {
    const factor = variable(factorOf(row));
    vectors.forEach((sum, at) => sum.set(update(sum, factor, held[at], row, at)));
  });
}

const addProduct = (sum: Value, factor: Value, column: Value) => multiplyAdd(factor, column, sum);

const bf16Dots: BlockDots = {
  recordWords: BLOCK_SIZE,
  encode(values, record) {
    values.forEach((value, at) => store(record, value, 16 * at));
  },
  accumulate(totals, { activations, weights }) {
    for (const k of indices(BLOCK_SIZE)) {
      const columns = weights(k >> 1).map((word) => bf16Of(word, k & 1));
      outerProduct(totals, (row) => activations(row, k), columns, addProduct);
    }
  },
};

interface IntegerFormat {
  /** Whether the activations' levels are stored with their zero point added. */
  offset: boolean;
  /** How many products one instruction adds to a lane. */
  products: 2 | 4;
  /** The levels that a word gives to one step: the step's own, and then every `steps`-th. */
  levelsOf(word: Value, step: number): Value;
  dot(acc: Value, activations: Value, levels: Value): Value;
}

const addDot16 = (acc: Value, activations: Value, levels: Value) =>
  add(acc, dot16(levels, activations));

const RELAXED: Record<'q8' | 'q4', IntegerFormat> = {
  q8: {
    offset: true,
    products: 4,
    levelsOf: (word) => word,
    dot: (acc, activations, levels) => dot8Add(levels, activations, acc),
  },
  q4: {
    offset: false,
    products: 4,
    levelsOf: (word, step) => and(step === 0 ? asInts(word) : shiftRight(word, 4), 0x0f0f0f0f),
    dot: (acc, activations, levels) => dot8Add(activations, levels, acc),
  },
};

const PLAIN: typeof RELAXED = {
  q8: { ...RELAXED.q8, offset: false, products: 2, levelsOf: byteOf16, dot: addDot16 },
  q4: {
    ...RELAXED.q4,
    products: 2,
    levelsOf: (word, step) => and(shiftRight(word, 4 * step), 0x000f000f),
    dot: addDot16,
  },
};

/**
 * A record starts with its scale, and then for q8 its zero point or for q4 the sum of its rounded
 * activations. Its levels follow, in the order of the steps.
 */
const HEADER_WORDS = 2;

const ROUNDERS = {
  q8(values: Value[], record: Value, offset: boolean): Value[] {
    const { scale, zeroPoint, levels } = roundToSevenBits(values);
    storeOne(record, scale);
    storeOne(record, zeroPoint, 4);
    return offset ? levels.map((level) => add(level, zeroPoint)) : levels;
  },
  q4(values: Value[], record: Value): Value[] {
    const { scale, levels } = roundToEightBits(values);
    storeOne(record, scale);
    storeOne(record, multiply(scale, toFloats(sumOf(levels))), 4);
    return levels;
  },
};

function integerDots(format: 'q8' | 'q4'): BlockDots {
  const integers = (features.relaxedSimd ? RELAXED : PLAIN)[format];
  const { offset, products } = integers;
  const { weightsPerWord } = UNPACKERS[format];
  const steps = weightsPerWord / products;
  const hasMinimum = format === 'q4';
  const order = indices(4 * products).map((at) => {
    const within = at % weightsPerWord;
    return at - within + Math.floor(within / products) + steps * (within % products);
  });
  return {
    recordWords: HEADER_WORDS + BLOCK_SIZE / products,
    encode(values, record) {
      const stored = ROUNDERS[format](values, record, offset);
      (products === 4 ? asBytes(stored) : asShorts(stored)).forEach((vector, at) => {
        store(record, shuffle(vector, vector, order), 4 * HEADER_WORDS + 16 * at);
      });
    },
    accumulate(totals, { activations, weights }) {
      const dots = totals.map((row) => row.map(() => variable(constant('ints', 0))));
      if (offset) {
        const negatedSums = weights(0).map((header) =>
          shiftRightSigned(shiftLeft(header, 32 - SUM_BITS), 32 - SUM_BITS),
        );
        // A zero point's upper 16 bits are zero, so this is a plain product.
        outerProduct(
          dots,
          (row) => activations(row, 1),
          negatedSums,
          (_, zeroPoint, sums) => dot16(sums, zeroPoint),
        );
      }
      for (const k of indices(BLOCK_SIZE / products)) {
        const words = weights(1 + Math.floor(k / steps));
        outerProduct(
          dots,
          (row) => activations(row, HEADER_WORDS + k),
          words.map((word) => integers.levelsOf(word, k % steps)),
          (acc, factor, levels) => integers.dot(acc, factor, levels),
        );
      }
      outerProduct(
        totals,
        (row) => activations(row, 0),
        weights(0).map((header) => (hasMinimum ? bf16Of(header, 0) : q8ScaleOf(header))),
        (total, factor, scale, row, at) =>
          multiplyAdd(toFloats(dots[row][at]), multiply(factor, scale), total),
      );
      if (!hasMinimum) return;
      const minimums = weights(0).map((header) => bf16Of(header, 1));
      outerProduct(totals, (row) => activations(row, 1), minimums, addProduct);
    },
  };
}

export const blockDots = (format: Quantization): BlockDots =>
  format === 'bf16' ? bf16Dots : integerDots(format);
