// Rounds a block of 32 floats to whole levels of one scale, inside a kernel.
import { variable, type Value } from '../../wasm/assembler';
import {
  abs,
  acrossLanes,
  add,
  asFloats,
  asInts,
  constant,
  divide,
  max,
  multiply,
  narrowTo16,
  narrowTo8,
  subtract,
} from '../../wasm/simd';

/** Adding this rounds to a whole number, ties to even, which is then in the float's low bits. */
const ROUNDER = 1.5 * 2 ** 23;
/** Keeps the inverse of a block's scale finite. */
const LEAST_MAGNITUDE = 2 ** -100;

export interface Levels {
  /** In every lane. It is not finite if one of the values is not. */
  scale: Value;
  /** Eight vectors of integers. */
  levels: Value[];
}

/** The largest magnitude among eight vectors becomes the level `highest`. */
export function roundToLevels(values: Value[], highest: number): Levels {
  // Compared as integers, a NaN is the largest magnitude.
  const [first, ...rest] = values.map((value) => asInts(abs(value)));
  const largest = asFloats(acrossLanes((a, b) => max(asInts(a), b), variable(max(first, ...rest))));
  const inverse = variable(divide(constant('floats', highest), max(largest, LEAST_MAGNITUDE)));
  const rounder = constant('floats', ROUNDER);
  return {
    scale: variable(divide(largest, highest)),
    levels: values.map((value) =>
      variable(subtract(asInts(add(multiply(value, inverse), rounder)), rounder)),
    ),
  };
}

/** In every lane. */
export const sumOf = ([first, ...rest]: Value[]): Value =>
  acrossLanes((a, b) => add(asInts(a), b), variable(add(first, ...rest)));

/** Joins neighbouring vectors. */
export const inPairs = (vectors: Value[], join: (a: Value, b: Value) => Value): Value[] =>
  vectors.flatMap((vector, at) => (at % 2 === 0 ? [variable(join(vector, vectors[at + 1]))] : []));

export const asShorts = (levels: Value[]): Value[] => inPairs(levels, narrowTo16);
export const asBytes = (levels: Value[]): Value[] => inPairs(asShorts(levels), narrowTo8);
