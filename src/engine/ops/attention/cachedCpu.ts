// A task for each query and head. With a single query there is nothing to gain from packing keys.
import { variable, type Value } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { eachColumn, eachTask, rowOf, scratch, type Rows } from '../../wasm/kernel';
import {
  add,
  divide,
  indices,
  load,
  loadInt,
  loadOne,
  loop,
  multiply,
  multiplyAdd,
  remainder,
  smaller,
  store,
  storeOne,
  subtract,
  transpose,
  zeros,
} from '../../wasm/simd';
import { exponentiateRow } from '../crossEntropy/cpu';
import { reachOf, type CachedAttention } from './types';

/** A head's vector in as few parts as it has SIMD registers' worth, or one value at a time. */
function headParts(headDim: number) {
  const wide = headDim % 4 === 0;
  return {
    wide,
    offsets: Array.from({ length: wide ? headDim / 4 : headDim }, (_, n) => n * (wide ? 16 : 4)),
    read: wide ? load : loadOne,
    write: wide ? store : storeOne,
  };
}

/** Sums that are kept in registers at once: half of the 16 that x86-64 gives WebAssembly. */
const SUMS_AT_ONCE = 8;

export function attendCachedCpu({ q, k, v, out, slots, bias, shape }: CachedAttention): void {
  const { heads, kvHeads, headDim, scale } = shape;
  const { wide, offsets, read, write } = headParts(headDim);
  const args = {
    matrices: {
      q,
      k,
      v,
      out,
      slots,
      bias,
      scores: scratch('scores', cpuThreads().count, 4 * Math.ceil(slots.columns / 4)),
    },
    ints: { heads, group: heads / kvHeads, reach: reachOf(bias) },
    floats: { scale },
    variant: [headDim],
  };
  const size = { tasks: q.rows * heads, work: 8 * q.rows * slots.columns * q.columns };
  eachTask('attendCached', size, args, (task, u) => {
    const token = variable(divide(task, u.heads));
    const head = variable(remainder(task, u.heads));
    const list = rowOf(u.slots, token);
    const count = variable(loadInt(list));
    const scores = rowOf(u.scores, u.thread);
    const kvOffset = variable(multiply(divide(head, u.group), 4 * headDim));
    const ofToken = (matrix: Rows) =>
      variable(add(rowOf(matrix, token), multiply(head, 4 * headDim)));
    const ofKey = (matrix: Rows, j: Value) =>
      variable(add(rowOf(matrix, loadInt(add(list, multiply(j, 4)), 4)), kvOffset));

    const query = ofToken(u.q);
    const biases =
      u.bias && variable(add(rowOf(u.bias, head), multiply(subtract(add(u.reach, 1), count), 4)));
    // Four keys at a time, so that their sums do not wait for one another. Past the end, the last repeats.
    loop(0, count, 4, (first) => {
      const keys = indices(4).map((lane) =>
        ofKey(u.k, smaller(add(first, lane), subtract(count, 1))),
      );
      const dots = keys.map(() => variable(zeros()));
      for (const at of offsets) {
        const part = variable(read(query, at));
        dots.forEach((dot, lane) => dot.set(multiplyAdd(part, read(keys[lane], at), dot)));
      }
      const [lead, ...rest] = transpose(dots);
      store(add(scores, multiply(first, 4)), multiply(wide ? add(lead, ...rest) : lead, u.scale));
    });
    if (biases) eachColumn(count, (c) => c.write(scores, add(c.read(scores), c.read(biases))));
    const { share } = exponentiateRow(scores, scores, count);

    const result = ofToken(u.out);
    for (let first = 0; first < offsets.length; first += SUMS_AT_ONCE) {
      const sums = offsets
        .slice(first, first + SUMS_AT_ONCE)
        .map((at) => ({ at, acc: variable(zeros()) }));
      loop(0, count, 1, (j) => {
        const value = ofKey(u.v, j);
        const weight = variable(loadOne(add(scores, multiply(j, 4))));
        for (const { at, acc } of sums) acc.set(multiplyAdd(weight, read(value, at), acc));
      });
      for (const { at, acc } of sums) write(result, multiply(acc, share), at);
    }
  });
}
