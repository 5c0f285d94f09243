// A task for each sequence and key/value head. Its scores lie in the thread's own space, and stay in cache.
import { scoped, upload, type Matrix } from '../../matrix';
import { int, variable } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { eachColumn, eachTask, rowOf, scratch, type Rows } from '../../wasm/kernel';
import {
  acrossLanes,
  add,
  divide,
  less,
  loadInt,
  loop,
  multiply,
  multiplyAdd,
  remainder,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { exponentiateRow } from '../crossEntropy/cpu';
import { dropperOf } from '../dropout/cpu';
import { maskArguments } from '../dropout/mask';
import { from, packingSpace, product } from '../matmul/cpu';
import { reachOf, type Attention, type AttentionGradients } from './types';

function attend(
  { q, k, v, out, layout, shape, bias, mask }: Attention,
  gradients?: AttentionGradients,
): void {
  const { segments, causal, longestKeys } = layout;
  const { heads, kvHeads, headDim, scale } = shape;
  const area = segments.reduce(
    (most, { queries, keys }) => Math.max(most, queries.length * keys.length),
    0,
  );
  const table = segments.flatMap(({ queries, keys }) => [
    queries.start,
    queries.length,
    keys.start,
    keys.length,
  ]);
  const matrices = {
    ...{ q, k, v, out, bias },
    ...(gradients as Record<keyof AttentionGradients, Matrix | undefined>),
    segments: upload(Int32Array.from(table), 4),
    packing: packingSpace(),
    scores: scratch('scores', cpuThreads().count, 2 * area),
  };
  const args = maskArguments(mask, {
    ints: { heads, kvHeads, headDim, group: heads / kvHeads, reach: reachOf(bias) },
    floats: { scale, inverseScale: 1 / scale },
    variant: [causal],
  });
  const work = 8 * (q.rows + 4 * segments.length) * longestKeys * q.columns;

  eachTask(
    'attend',
    { tasks: segments.length * kvHeads, work },
    { matrices, ...args },
    (task, u) => {
      const segment = rowOf(u.segments, divide(task, u.kvHeads));
      const kvHead = variable(remainder(task, u.kvHeads));
      const [firstQuery, queries, firstKey, keys] = [0, 4, 8, 12].map((offset) =>
        variable(loadInt(segment, offset)),
      );
      const ofKeys = (matrix: Rows) => from(matrix, firstKey, multiply(kvHead, u.headDim));
      const weights = { start: rowOf(u.scores, u.thread), stride: variable(multiply(keys, 4)) };
      const dScores = { ...weights, start: rowOf(weights, queries) };
      const space = rowOf(u.packing, u.thread);
      const compare = { transposeB: true, rows: queries, columns: keys, depth: u.headDim, space };
      const overKeys = { rows: queries, columns: u.headDim, depth: keys, space };
      const overQueries = {
        transposeA: true,
        rows: keys,
        columns: u.headDim,
        depth: queries,
        space,
      };
      const { dOut, dq, dk, dv } = u;

      loop(0, u.group, 1, (member) => {
        const head = variable(add(multiply(kvHead, u.group), member));
        const ofQueries = (matrix: Rows) => from(matrix, firstQuery, multiply(head, u.headDim));
        product({ a: ofQueries(u.q), b: ofKeys(u.k), out: weights, ...compare });
        if (dOut) product({ a: ofQueries(dOut), b: ofKeys(u.v), out: dScores, ...compare });

        loop(0, queries, 1, (i) => {
          const row = rowOf(weights, i);
          const dRow = rowOf(dScores, i);
          const seen = causal ? add(subtract(keys, queries), i, 1) : keys;
          const biasColumn = subtract(u.reach, i);
          if (u.bias) {
            const biases = from(u.bias, head, biasColumn).start;
            eachColumn(seen, (c) => {
              c.write(row, multiplyAdd(c.read(biases), u.inverseScale, c.read(row)));
            });
          }
          const { share } = exponentiateRow(row, row, seen, u.scale);
          const drop = dropperOf(mask, u, add(multiply(add(firstQuery, i), u.heads), head));
          const sum = variable(zeros());
          if (dOut) {
            eachColumn(seen, (c) => {
              const dWeight = variable(drop(c, c.read(dRow)));
              c.write(dRow, dWeight);
              sum.set(add(sum, c.term(multiply(dWeight, c.read(row)))));
            });
          }
          const delta = variable(multiply(acrossLanes(add, sum), share));
          const headColumn = multiply(head, add(multiply(u.reach, 2), 1));
          const dBiases =
            u.dBias && from(u.dBias, add(firstQuery, i), add(headColumn, biasColumn)).start;
          eachColumn(seen, (c) => {
            const weight = variable(multiply(c.read(row), share));
            const dScore = multiply(subtract(c.read(dRow), delta), weight);
            if (dBiases) c.write(dBiases, dScore);
            if (dOut) c.write(dRow, multiply(dScore, u.scale));
            c.write(row, drop(c, weight));
          });
          loop(seen, keys, 1, (j) => {
            for (const hidden of [row, dRow]) storeOne(add(hidden, multiply(j, 4)), zeros());
          });
        });

        if (dOut && dq && dk && dv) {
          // The first head of a group writes its keys' and values' gradients, and the others add to them.
          const adds = variable(less(int(0), member));
          const into = (matrix: Rows) => {
            const rows = ofKeys(matrix);
            return {
              out: rows,
              terms: { start: multiply(rows.start, adds), stride: multiply(rows.stride, adds) },
            };
          };
          product({ a: weights, b: ofQueries(dOut), ...into(dv), ...overQueries });
          product({ a: dScores, b: ofKeys(u.k), out: ofQueries(dq), ...overKeys });
          product({ a: dScores, b: ofQueries(u.q), ...into(dk), ...overQueries });
        } else product({ a: weights, b: ofKeys(u.v), out: ofQueries(u.out), ...overKeys });
      });
    },
  );
}

/** The forward pass, or with `gradients` the backward one. */
export function attendCpu(args: Attention, gradients?: AttentionGradients): void {
  scoped(() => {
    attend(args, gradients);
  });
}
