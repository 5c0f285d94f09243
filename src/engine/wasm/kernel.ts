// Compiles a SIMD kernel on first use, and runs its tasks on every thread. A task owns all that it
// writes, so results do not depend on the number of threads.
import { allocateLasting, release, reshape, type Matrix } from '../matrix';
import { assemble, TYPES, variable, type Value } from './assembler';
import { addressOf, cpuThreads, floats as floatsOf } from './device';
import {
  add,
  and,
  choose,
  constant,
  features,
  load,
  loadOne,
  loop,
  multiply,
  splatFloat,
  store,
  storeOne,
  zeros,
} from './simd';
import type { Program } from './threads';

/** A matrix inside a kernel. `stride` is in bytes. */
export interface Rows {
  start: Value;
  stride: Value;
}

export const rowOf = ({ start, stride }: Rows, row: Value): Value =>
  variable(add(start, multiply(row, stride)));

/** An undefined matrix is left out of the kernel. Floats arrive in every lane. */
interface Arguments<Matrices, Ints extends string, Floats extends string> {
  matrices: Matrices;
  ints?: Record<Ints, number>;
  floats?: Record<Floats, number>;
  /** Settings that are compiled in. */
  variant?: readonly (string | number | boolean)[];
}

type Inside<Matrices, Scalars extends string> = Record<Scalars | 'thread', Value> & {
  [Name in keyof Matrices]: undefined extends Matrices[Name] ? Rows | undefined : Rows;
};

const programs = new Map<string, Program>();

/** `work` is about how many operations all the tasks take; little work stays on one thread. */
export function eachTask<
  Matrices extends Record<string, Matrix | undefined>,
  Ints extends string = never,
  Floats extends string = never,
>(
  name: string,
  { tasks, work }: { tasks: number; work: number },
  { matrices, ints, floats, variant }: Arguments<Matrices, Ints, Floats>,
  body: (task: Value, args: Inside<Matrices, Ints | Floats>) => void,
): void {
  const present = Object.entries(matrices).filter(
    (entry): entry is [string, Matrix] => entry[1] !== undefined,
  );
  const integers = [
    ...present.flatMap(([, matrix]) => [addressOf(matrix), 4 * matrix.stride]),
    ...Object.values<number>(ints ?? {}),
  ];
  const names = present.map(([matrix]) => matrix).join();
  const key = `${name}(${variant?.join() ?? ''}) ${names} ${Object.values(features).join()}`;

  function write(reads: number[][]): void {
    const next = (): Value => ({ kind: 'int', code: reads.splice(0, 1)[0] });
    const first = next();
    const end = next();
    const args: Record<string, Value | Rows> = { thread: next() };
    for (const [matrix] of present) args[matrix] = { start: next(), stride: next() };
    for (const field in ints) args[field] = next();
    for (const field in floats) args[field] = variable(splatFloat(next().code));
    loop(first, end, 1, (task) => {
      body(task, args as Inside<Matrices, Ints | Floats>);
    });
  }

  const threads = cpuThreads();
  const fractions = Object.values<number>(floats ?? {});
  let program = programs.get(key);
  if (!program) {
    const parameters = [
      ...[0, 0, 0, ...integers].map(() => TYPES.int),
      ...fractions.map(() => TYPES.float),
    ];
    programs.set(key, (program = threads.load(assemble({ parameters, write }, threads.shared))));
  }
  threads.run(program, tasks, work, [...integers, ...fractions]);
}

/** Four neighbouring columns of a row, or one of those left over at its end. */
export interface Columns {
  /** The first column's offset in bytes. */
  at: Value;
  read(row: Value): Value;
  write(row: Value, value: Value): void;
  /** A term for a sum across lanes. */
  term(value: Value): Value;
}

export function eachColumn(columns: Value, body: (columns: Columns) => void): void {
  const whole = multiply(and(columns, -4), 4);
  loop(0, whole, 16, (at) => {
    body({
      at,
      read: (row) => load(add(row, at)),
      write: (row, value) => {
        store(add(row, at), value);
      },
      term: (value) => value,
    });
  });
  loop(whole, multiply(columns, 4), 4, (at) => {
    const term = (value: Value) => choose(constant('ints', -1, 0, 0, 0), value, zeros());
    body({
      at,
      read: (row) => loadOne(add(row, at)),
      write: (row, value) => {
        storeOne(add(row, at), value);
      },
      term,
    });
  });
}

/** For a kernel with a task for each row of a matrix, and about `cost` operations for each element. */
export const byRows = ({ rows, columns }: Matrix, cost: number) => ({
  tasks: rows,
  work: rows * columns * cost,
});

const scratchSpace = new Map<string, Matrix>();

/** Working memory that is reused by every call that asks for it under the same name. */
export function scratch(name: string, rows: number, columns: number): Matrix {
  let space = scratchSpace.get(name);
  if (!space || space.columns < rows * columns) {
    if (space) release(space);
    scratchSpace.set(name, (space = allocateLasting(1, rows * columns)));
  }
  return reshape(space, rows, columns);
}

let zeroed: Matrix | undefined;

/** `[1, columns]` of zeros, which no kernel may write. */
export function zeroRow(columns: number): Matrix {
  if (!zeroed || zeroed.columns < columns) {
    zeroed = scratch('zeros', 1, columns);
    floatsOf(zeroed).fill(0);
  }
  return zeroed;
}
