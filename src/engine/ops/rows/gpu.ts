import { allocate, scoped, sliceRows, upload, type Matrix } from '../../matrix';
import { bindableSpans, fitsVec4 } from '../../webgpu/bindings';
import { gpuDevice } from '../../webgpu/device';
import { dispatch } from '../../webgpu/kernel';
import { eachElement, when } from '../../webgpu/shapes';
import type { RowMap } from './types';

export function fillGpu(matrix: Matrix, value: number): void {
  for (const span of bindableSpans(matrix)) {
    const out = sliceRows(matrix, span);
    eachElement(
      'fill',
      out,
      { write: { out }, floats: { value } },
      () => /* wgsl */ `
      fn each(row: u32, column: u32) { set_out(row, column, u.value); }`,
    );
  }
}

export function multiplyGpu(x: Matrix, factor: number): void {
  eachElement(
    'multiply',
    x,
    { write: { x }, floats: { factor } },
    () => /* wgsl */ `
    fn each(row: u32, c: u32) { set_x(row, c, x(row, c) * u.factor); }`,
  );
}

export function combineGpu(source: Matrix, target: Matrix, add: boolean): void {
  for (const span of bindableSpans(target)) {
    const x = sliceRows(source, span);
    const out = sliceRows(target, span);
    eachElement(
      'combine',
      out,
      { read: { x }, write: { out }, variant: [add] },
      () => /* wgsl */ `
      fn each(row: u32, c: u32) { set_out(row, c, x(row, c) ${when(add, '+ out(row, c)')}); }`,
    );
  }
}

/** Neighbouring threads read neighbouring columns, and teams of them share out the rows. */
const COLUMN_LANES = 8;
const ROW_TEAMS = 32;
/** Rows that one thread sums. Taller matrices are summed in rounds, to keep many threads at work. */
const ROWS_PER_THREAD = 128;

function sumColumns(x: Matrix, total: Matrix, squares: boolean): void {
  const teams = gpuDevice().tuning.teams ? ROW_TEAMS : 1;
  const chunks = Math.ceil(x.rows / (teams * ROWS_PER_THREAD));
  const out = chunks === 1 ? total : allocate(chunks, x.columns);
  const wide = fitsVec4(x, out);
  const type = wide ? 'vec4f' : 'f32';
  const columns = x.columns / (wide ? 4 : 1);
  const across = Math.ceil(columns / COLUMN_LANES);
  const args = {
    read: { x },
    write: { out },
    wide: wide ? ['x', 'out'] : [],
    ints: { rows: x.rows, columns, across },
    variant: [squares, chunks === 1],
    threads: teams * COLUMN_LANES,
  };
  dispatch(
    'sumColumns',
    chunks * across,
    args,
    () => /* wgsl */ `
    const LANES = ${COLUMN_LANES}u;
    const TEAMS = THREADS / LANES;
    const CHUNK_ROWS = TEAMS * ${ROWS_PER_THREAD}u;
    var<workgroup> partial: array<${type}, THREADS>;

    fn run(group: u32, thread: u32) {
      let chunk = group / u.across;
      let column = group % u.across * LANES + thread % LANES;
      let end = select(0u, min(u.rows, (chunk + 1u) * CHUNK_ROWS), column < u.columns);
      var sum = ${type}();
      for (var row = chunk * CHUNK_ROWS + thread / LANES; row < end; row += TEAMS) {
        let value = x(row, column);
        sum += value ${when(squares, '* value')};
      }
      ${when(teams > 1, 'partial[thread] = sum; workgroupBarrier();')}
      if (thread >= LANES || column >= u.columns) { return; }
      for (var team = 1u; team < TEAMS; team++) { sum += partial[team * LANES + thread]; }
      set_out(chunk, column, sum ${when(chunks === 1, '+ out(0u, column)')});
    }`,
  );
  if (chunks > 1) sumColumns(out, total, false);
}

export function addColumnSumsGpu(source: Matrix, target: Matrix, squares = false): void {
  scoped(() => {
    for (const span of bindableSpans(source)) sumColumns(sliceRows(source, span), target, squares);
  });
}

/** Entries are sorted by target row, so that one thread owns each sum and no atomics are needed. */
export function scatterAddGpu(x: Matrix, target: Matrix, { from, to, weights }: RowMap): void {
  const order = new Int32Array(to.length).map((_, i) => i).sort((i, j) => to[i] - to[j] || i - j);
  for (const span of bindableSpans(target)) {
    const entries = order.filter((i) => to[i] >= span.start && to[i] < span.start + span.length);
    if (entries.length === 0) continue;
    const groups: number[] = [];
    entries.forEach((entry, index) => {
      if (index === 0 || to[entry] !== to[entries[index - 1]])
        groups.push(to[entry] - span.start, index, 0);
      groups[groups.length - 1] = index + 1;
    });
    scoped(() => {
      const read = {
        x,
        groups: upload(Int32Array.from(groups), 3),
        sources: upload(entries.map((i) => from[i])),
        weights: weights && upload(Float32Array.from(entries, (i) => weights[i])),
      };
      const grid = { rows: read.groups.rows, columns: x.columns };
      eachElement(
        'scatterAdd',
        grid,
        { read, write: { out: sliceRows(target, span) } },
        (has) => /* wgsl */ `
        fn each(group: u32, column: u32) {
          let row = groups(group, 0u);
          var sum = out(row, column);
          for (var i = groups(group, 1u); i < groups(group, 2u); i++) {
            sum += x(sources(i, 0u), column) ${when(has('weights'), '* weights(i, 0u)')};
          }
          set_out(row, column, sum);
        }`,
      );
    });
  }
}
