// The two shapes that most kernels take: a thread for each element, or a team for each row.
import { gpuDevice } from './device';
import {
  dispatch,
  LARGE_WORKGROUP,
  WORKGROUP_SIZE,
  type Arguments,
  type ShaderSource,
} from './kernel';

interface Grid {
  rows: number;
  columns: number;
}

/** The source defines `fn each(row: u32, column: u32)`. */
export function eachElement(
  name: string,
  { rows, columns }: Grid,
  args: Arguments,
  source: ShaderSource,
): void {
  dispatch(
    name,
    Math.ceil((rows * columns) / WORKGROUP_SIZE),
    { ...args, ints: { ...args.ints, rows, columns } },
    (has) => /* wgsl */ `
      ${source(has)}
      fn run(group: u32, thread: u32) {
        let index = group * ${WORKGROUP_SIZE}u + thread;
        if (index < u.rows * u.columns) { each(index / u.columns, index % u.columns); }
      }`,
  );
}

const reduction = (name: string, combine: string) => /* wgsl */ `
  fn ${name}(value: f32) -> f32 {
    partial[lane] = value;
    workgroupBarrier();
    for (var half = LANES / 2u; half > 0u; half /= 2u) {
      if (lane < half) {
        let a = partial[lane];
        let b = partial[lane + half];
        partial[lane] = ${combine};
      }
      workgroupBarrier();
    }
    return workgroupUniformLoad(&partial[0]);
  }`;

const TEAM = /* wgsl */ `
  var<private> lane: u32;
  var<workgroup> partial: array<f32, LANES>;
  ${reduction('rowSum', 'a + b')}
  ${reduction('rowMax', 'max(a, b)')}
  fn rowBarrier() { storageBarrier(); }
  fn run(group: u32, thread: u32) {
    lane = thread;
    each(group);
  }`;

const ALONE = /* wgsl */ `
  const lane = 0u;
  fn rowSum(value: f32) -> f32 { return value; }
  fn rowMax(value: f32) -> f32 { return value; }
  fn rowBarrier() {}
  fn run(group: u32, thread: u32) {
    let row = group * ${WORKGROUP_SIZE}u + thread;
    if (row < u.rows) { each(row); }
  }`;

/** A longer row, such as a vocabulary's logits, gets a larger team. */
const LONG_ROW = 2048;

/** Opens a loop in which this lane takes its share of the row's columns, as `c`. */
export const EACH_COLUMN = 'for (var c = lane; c < u.columns; c += LANES)';

/**
 * The source defines `fn each(row: u32)`, which `LANES` threads run together. `rowSum` and `rowMax`
 * combine their values in a fixed order, and `rowBarrier` shows each the others' writes.
 */
export function eachRow(
  name: string,
  { rows, columns }: Grid,
  args: Arguments,
  source: ShaderSource,
): void {
  const { teams } = gpuDevice().tuning;
  const threads = teams && columns > LONG_ROW ? LARGE_WORKGROUP : WORKGROUP_SIZE;
  const lanes = teams ? threads : 1;
  dispatch(
    name,
    Math.ceil((rows * lanes) / threads),
    {
      ...args,
      threads,
      ints: { ...args.ints, rows, columns },
      variant: [...(args.variant ?? []), lanes],
    },
    (has) => `const LANES = ${lanes}u; ${lanes === 1 ? ALONE : TEAM} ${source(has)}`,
  );
}

/** `code` when the condition holds, and nothing otherwise. */
export function when(condition: boolean, code: string): string {
  return condition ? code : '';
}

/** `code(0)`, `code(1)` and so on, written out so that indices into registers are constant. */
export function unroll(count: number, code: (index: number) => string, separator = '\n'): string {
  return Array.from({ length: count }, (_, index) => code(index)).join(separator);
}
