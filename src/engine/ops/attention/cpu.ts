// A task for each sequence and key/value head. Its scores lie in the thread's own space, and stay in cache.
import { scoped, upload, type Matrix } from '../../matrix';
import { int, variable, type Value } from '../../wasm/assembler';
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
  smaller,
  storeOne,
  subtract,
  zeros,
} from '../../wasm/simd';
import { exponentiateRow } from '../crossEntropy/cpu';
import { dropperOf } from '../dropout/cpu';
import { maskArguments } from '../dropout/mask';
import { from, packingSpace, product } from '../matmul/floatsCpu';
import { reachOf, type Attention, type AttentionGradients } from './types';

/**
 * Causal attention takes its rows in bands, and skips the keys that a whole band cannot see. A band is
 * whole tiles of a product, both down and across.
 */
const BAND_ROWS = 48;
const endOfBand = (first: Value, rows: Value) => variable(smaller(add(first, BAND_ROWS), rows));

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
      const earlierKeys = variable(subtract(keys, queries));
      /** `seen` is how many keys the band's last query sees. */
      const eachBand = (body: (first: Value, rows: Value, seen: Value) => void) => {
        if (!causal) {
          body(int(0), queries, keys);
          return;
        }
        loop(0, queries, BAND_ROWS, (first) => {
          const end = endOfBand(first, queries);
          body(first, subtract(end, first), add(earlierKeys, end));
        });
      };
      const fromRow = (matrix: Rows, row: Value) => from(matrix, row, int(0));
      /** `out = a bᵀ`, `[queries, keys]`. */
      const compare = (a: Rows, b: Rows, out: Rows) =>
        eachBand((first, rows, seen) => {
          const operands = { a: fromRow(a, first), b, transposeB: true, out: fromRow(out, first) };
          product({ ...operands, rows, columns: seen, depth: u.headDim, space });
        });
      /** `out = a b`, where `a` is `[queries, keys]`. */
      const sumOverKeys = (a: Rows, b: Rows, out: Rows) =>
        eachBand((first, rows, seen) => {
          const operands = { a: fromRow(a, first), b, out: fromRow(out, first) };
          product({ ...operands, rows, columns: u.headDim, depth: seen, space });
        });
      /** `out = aᵀ b`, plus its old values if `adds` is 1. A band does the keys that it is first to see. */
      const sumOverQueries = (a: Rows, b: Rows, out: Rows, adds: Value) => {
        const done = variable(int(0));
        eachBand((first, _, seen) => {
          const result = fromRow(out, done);
          product({
            a: from(a, first, done),
            transposeA: true,
            b: fromRow(b, first),
            out: result,
            terms: { start: multiply(result.start, adds), stride: multiply(result.stride, adds) },
            rows: subtract(seen, done),
            columns: u.headDim,
            depth: subtract(queries, first),
            space,
          });
          done.set(seen);
        });
      };
      const { dOut, dq, dk, dv } = u;

      loop(0, u.group, 1, (member) => {
        const head = variable(add(multiply(kvHead, u.group), member));
        const ofQueries = (matrix: Rows) => from(matrix, firstQuery, multiply(head, u.headDim));
        compare(ofQueries(u.q), ofKeys(u.k), weights);
        if (dOut) compare(ofQueries(dOut), ofKeys(u.v), dScores);

        loop(0, queries, 1, (i) => {
          const row = rowOf(weights, i);
          const dRow = rowOf(dScores, i);
          const seen = causal ? add(earlierKeys, i, 1) : keys;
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
          if (!causal) return;
          const bandEnd = endOfBand(subtract(i, remainder(i, BAND_ROWS)), queries);
          loop(seen, add(earlierKeys, bandEnd), 1, (j) => {
            for (const hidden of dOut ? [row, dRow] : [row])
              storeOne(add(hidden, multiply(j, 4)), zeros());
          });
        });

        if (dOut && dq && dk && dv) {
          // The first head of a group writes its keys' and values' gradients, and the others add to them.
          const adds = variable(less(int(0), member));
          sumOverQueries(weights, ofQueries(dOut), ofKeys(dv), adds);
          sumOverKeys(dScores, ofKeys(u.k), ofQueries(dq));
          sumOverQueries(dScores, ofQueries(u.q), ofKeys(dk), adds);
        } else sumOverKeys(weights, ofKeys(u.v), ofQueries(u.out));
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
