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
  xor,
} from '../../wasm/simd';

/** Adding this rounds to a whole number, ties to even, which is then in the float's low bits. */
const ROUNDER = 1.5 * 2 ** 23;
/** Keeps the inverse of a block's scale finite. */
const LEAST_SPAN = 2 ** -100;
const SIGN_BIT = 1 << 31;

export interface Levels {
  /** In every lane. It is not finite if one of the values is not. */
  scale: Value;
  /** Eight vectors of integers. */
  levels: Value[];
}

/** Or zero, if none is positive. Compared as integers, a positive NaN is larger than any number. */
function largestOf(values: Value[]): Value {
  const inLanes = variable(max(constant('ints', 0), ...values));
  return asFloats(acrossLanes((a, b) => max(asInts(a), b), inLanes));
}

/** Rounds to the scale at which `span` is `steps` levels. */
function roundBySpan(values: Value[], span: Value, steps: number): Levels {
  const inverse = variable(divide(constant('floats', steps), max(span, LEAST_SPAN)));
  const rounder = constant('floats', ROUNDER);
  return {
    scale: variable(divide(span, steps)),
    levels: values.map((value) =>
      variable(subtract(asInts(add(multiply(value, inverse), rounder)), rounder)),
    ),
  };
}

/** Levels from -127 to 127. */
export const roundToEightBits = (values: Value[]): Levels =>
  roundBySpan(values, largestOf(values.map(abs)), 127);

/**
 * Levels that are from 0 to 127 once `zeroPoint` is added. An outlier on one side of zero then wastes
 * none on the other. There are 126 steps, as both ends may round outward.
 */
export function roundToSevenBits(values: Value[]): Levels & { zeroPoint: Value } {
  const below = largestOf(values.map((value) => xor(asInts(value), SIGN_BIT)));
  const span = variable(add(largestOf(values), below));
  const { scale, levels } = roundBySpan([below, ...values], span, 126);
  return { scale, zeroPoint: levels[0], levels: levels.slice(1) };
}

/** In every lane. */
export const sumOf = ([first, ...rest]: Value[]): Value =>
  acrossLanes((a, b) => add(asInts(a), b), variable(add(first, ...rest)));

/** Joins neighbouring vectors. */
export const inPairs = (vectors: Value[], join: (a: Value, b: Value) => Value): Value[] =>
  vectors.flatMap((vector, at) => (at % 2 === 0 ? [variable(join(vector, vectors[at + 1]))] : []));

export const asShorts = (levels: Value[]): Value[] => inPairs(levels, narrowTo16);
export const asBytes = (levels: Value[]): Value[] => inPairs(asShorts(levels), narrowTo8);
