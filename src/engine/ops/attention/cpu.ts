// A task for each sequence and head. Its scores lie in the thread's own space, and stay in cache.
import { scoped, upload, type Matrix } from '../../matrix';
import { variable } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { eachColumn, eachTask, rowOf, scratch, type Rows } from '../../wasm/kernel';
import {
  acrossLanes,
  add,
  divide,
  loadInt,
  loop,
  multiply,
  remainder,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { exponentiateRow } from '../crossEntropy/cpu';
import { dropperOf } from '../dropout/cpu';
import { maskArguments } from '../dropout/mask';
import { from, packingSpace, product } from '../matmul/cpu';
import type { Attention, AttentionGradients } from './types';

function attend(
  { q, k, v, out, layout, heads, mask }: Attention,
  gradients?: AttentionGradients,
): void {
  const { segments, causal, longestKeys } = layout;
  const size = q.columns / heads;
  const area = segments.reduce(
    (most, { queries, keys }) => Math.max(most, queries.length * keys.length),
    0,
  );
  const matrices = {
    ...{ q, k, v, out },
    ...(gradients as Record<keyof AttentionGradients, Matrix | undefined>),
    segments: upload(
      Int32Array.from(
        segments.flatMap(({ queries, keys }) => [
          queries.start,
          queries.length,
          keys.start,
          keys.length,
        ]),
      ),
      4,
    ),
    packing: packingSpace(),
    scores: scratch('scores', cpuThreads().count, 2 * area),
  };
  const args = maskArguments(mask, {
    ints: { heads, size },
    floats: { scale: 1 / Math.sqrt(size) },
    variant: [causal],
  });
  const work = 8 * (q.rows + 4 * segments.length) * longestKeys * q.columns;

  eachTask('attend', { tasks: segments.length * heads, work }, { matrices, ...args }, (task, u) => {
    const segment = rowOf(u.segments, divide(task, u.heads));
    const head = variable(remainder(task, u.heads));
    const [firstQuery, queries, firstKey, keys] = [0, 4, 8, 12].map((offset) =>
      variable(loadInt(segment, offset)),
    );
    const ofQueries = (matrix: Rows) => from(matrix, firstQuery, multiply(head, u.size));
    const ofKeys = (matrix: Rows) => from(matrix, firstKey, multiply(head, u.size));
    const weights = { start: rowOf(u.scores, u.thread), stride: variable(multiply(keys, 4)) };
    const dScores = { ...weights, start: rowOf(weights, queries) };
    const space = rowOf(u.packing, u.thread);
    const compare = { transposeB: true, rows: queries, columns: keys, depth: u.size, space };
    const mixKeys = { rows: queries, columns: u.size, depth: keys, space };
    const mixQueries = { transposeA: true, rows: keys, columns: u.size, depth: queries, space };
    const { dOut, dq, dk, dv } = u;

    product({ a: ofQueries(u.q), b: ofKeys(u.k), out: weights, ...compare });
    if (dOut) product({ a: ofQueries(dOut), b: ofKeys(u.v), out: dScores, ...compare });
    loop(0, queries, 1, (i) => {
      const row = rowOf(weights, i);
      const slopes = rowOf(dScores, i);
      const seen = causal ? add(i, 1) : keys;
      const { share } = exponentiateRow(row, row, seen, u.scale);
      const drop = dropperOf(mask, u, add(multiply(add(firstQuery, i), u.heads), head));
      const sum = variable(zeros());
      if (dOut) {
        eachColumn(seen, (c) => {
          const slope = variable(drop(c, c.read(slopes)));
          c.write(slopes, slope);
          sum.set(add(sum, c.term(multiply(slope, c.read(row)))));
        });
      }
      const mean = variable(multiply(acrossLanes(add, sum), share));
      eachColumn(seen, (c) => {
        const weight = variable(multiply(c.read(row), share));
        if (dOut) c.write(slopes, multiply(subtract(c.read(slopes), mean), weight, u.scale));
        c.write(row, drop(c, weight));
      });
      loop(seen, keys, 1, (j) => {
        for (const hidden of [row, slopes]) storeOne(add(hidden, multiply(j, 4)), zeros());
      });
    });
    if (dOut && dq && dk && dv) {
      product({ a: weights, b: ofQueries(dOut), out: ofKeys(dv), ...mixQueries });
      product({ a: dScores, b: ofKeys(u.k), out: ofQueries(dq), ...mixKeys });
      product({ a: dScores, b: ofQueries(u.q), out: ofKeys(dk), ...mixQueries });
    } else product({ a: weights, b: ofKeys(u.v), out: ofQueries(u.out), ...mixKeys });
  });
}

/** The forward pass, or with `gradients` the backward one. */
export function attendCpu(args: Attention, gradients?: AttentionGradients): void {
  scoped(() => {
    attend(args, gradients);
  });
}
