import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import { byRows, eachColumn, eachTask, rowOf, scratch } from '../../wasm/kernel';
import { add, loop, multiply, smaller } from '../../wasm/simd';
import type { RowMap } from './types';

export function fillCpu(target: Matrix, value: number): void {
  floats(target).fill(value);
}

export function multiplyCpu(x: Matrix, factor: number): void {
  const args = { matrices: { x }, ints: { columns: x.columns }, floats: { factor } };
  eachTask('multiply', byRows(x, 4), args, (row, u) => {
    const values = rowOf(u.x, row);
    eachColumn(u.columns, (c) => c.write(values, multiply(c.read(values), u.factor)));
  });
}

export function combineCpu(source: Matrix, target: Matrix, adding: boolean): void {
  const args = {
    matrices: { source, target },
    ints: { columns: source.columns },
    variant: [adding],
  };
  eachTask('combine', byRows(source, 8), args, (row, u) => {
    const terms = rowOf(u.source, row);
    const sums = rowOf(u.target, row);
    eachColumn(u.columns, (c) => {
      c.write(sums, adding ? add(c.read(terms), c.read(sums)) : c.read(terms));
    });
  });
}

/** Rows are summed apart in runs of this many, which keeps rounding errors small. */
const RUN_ROWS = 256;

export function addColumnSumsCpu(source: Matrix, target: Matrix, squares = false): void {
  const { rows, columns } = source;
  const runs = Math.ceil(rows / RUN_ROWS);
  const out =
    runs === 1 ? target : scratch(`sums of ${Math.ceil(Math.log2(runs) / 8)}`, runs, columns);
  if (runs > 1) fillCpu(out, 0);
  const args = { matrices: { source, out }, ints: { rows, columns }, variant: [squares] };
  eachTask('sumColumns', { tasks: runs, work: 6 * rows * columns }, args, (run, u) => {
    const sums = rowOf(u.out, run);
    loop(multiply(run, RUN_ROWS), smaller(multiply(add(run, 1), RUN_ROWS), u.rows), 1, (row) => {
      const terms = rowOf(u.source, row);
      eachColumn(u.columns, (c) => {
        c.write(
          sums,
          add(c.read(sums), squares ? multiply(c.read(terms), c.read(terms)) : c.read(terms)),
        );
      });
    });
  });
  if (runs > 1) addColumnSumsCpu(out, target);
}

export function scatterAddCpu(source: Matrix, target: Matrix, { from, to, weights }: RowMap): void {
  const terms = floats(source);
  const sums = floats(target);
  const { columns } = source;
  for (let i = 0; i < from.length; i++) {
    const weight = weights ? weights[i] : 1;
    const s = from[i] * source.stride;
    const t = to[i] * target.stride;
    for (let c = 0; c < columns; c++) sums[t + c] += weight * terms[s + c];
  }
}
