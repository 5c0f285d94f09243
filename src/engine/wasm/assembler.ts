// Writes WebAssembly functions from TypeScript, as the WebGPU kernels are written from templates.
// An expression is a `Value`; a statement goes straight into the function that is being written.
import { OP } from './opcodes';

/** One 32-bit integer, or four floats or integers in a SIMD register. */
export type Kind = 'int' | 'floats' | 'ints';

export interface Value {
  kind: Kind;
  code: number[];
}

export interface Variable extends Value {
  set(value: Value): void;
}

export const TYPES = { int: 0x7f, float: 0x7d, vector: 0x7b };

export function unsigned(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -64 && value < 64 ? [value & 127] : [(value & 127) | 128, ...signed(value >> 7)];
}

export const int = (value: number): Value => ({
  kind: 'int',
  code: [OP.I32_CONST, ...signed(value | 0)],
});

/** A function of the module. `write` is given the code that reads each parameter. */
export interface Routine {
  parameters: number[];
  write(parameters: number[][]): void;
}

let writing: { routines: Routine[]; first: number; locals: number[]; code: number[] };

export function emit(...code: number[][]): void {
  writing.code.push(...code.flat());
}

export function variable(initial: Value): Variable {
  const type = initial.kind === 'int' ? TYPES.int : TYPES.vector;
  const index = unsigned(writing.first + writing.locals.push(type) - 1);
  const set = (value: Value) => {
    emit(value.code, [OP.LOCAL_SET], index);
  };
  set(initial);
  return { kind: initial.kind, code: [OP.LOCAL_GET, ...index], set };
}

export function when(condition: Value, then: () => void, otherwise?: () => void): void {
  emit(condition.code, [OP.IF, OP.NO_RESULT]);
  then();
  emit([OP.ELSE]);
  otherwise?.();
  emit([OP.END]);
}

export function repeatWhile(condition: Value, body: () => void): void {
  when(condition, () => {
    emit([OP.LOOP, OP.NO_RESULT]);
    body();
    emit(condition.code, [OP.BR_IF, 0, OP.END]);
  });
}

/** A function of named integers, which any kernel may call. */
export function routine<Name extends string>(
  names: readonly Name[],
  body: (args: Record<Name, Value>) => void,
): (args: Record<Name, Value>) => void {
  const own: Routine = {
    parameters: names.map(() => TYPES.int),
    write(reads) {
      const entries = names.map((name, index) => [name, { kind: 'int', code: reads[index] }]);
      body(Object.fromEntries(entries) as Record<Name, Value>);
    },
  };
  return (args) => {
    if (!writing.routines.includes(own)) writing.routines.push(own);
    emit(
      ...names.map((name) => args[name].code),
      [OP.CALL],
      unsigned(writing.routines.indexOf(own)),
    );
  };
}

const sized = (bytes: number[]) => [...unsigned(bytes.length), ...bytes];
const list = (items: number[][]) => [...unsigned(items.length), ...items.flat()];
const section = (id: number, items: number[][]) => [id, ...sized(list(items))];
const text = (name: string) => sized([...new TextEncoder().encode(name)]);

/** A module that imports `env.memory` and exports `main`. */
export function assemble(main: Routine, sharedMemory: boolean): Uint8Array<ArrayBuffer> {
  const routines = [main];
  const bodies: number[][] = [];
  for (const next of routines) {
    writing = { routines, first: next.parameters.length, locals: [], code: [] };
    next.write(next.parameters.map((_, index) => [OP.LOCAL_GET, ...unsigned(index)]));
    bodies.push(sized([...list(writing.locals.map((type) => [1, type])), ...writing.code, OP.END]));
  }
  const limits = sharedMemory ? [3, 0, ...unsigned(2 ** 16)] : [0, 0];
  return Uint8Array.from([
    ...[0, 0x61, 0x73, OP.I32_DIV_S, 1, 0, 0, 0],
    ...section(
      1,
      routines.map(({ parameters }) => [0x60, ...sized(parameters), 0]),
    ),
    ...section(2, [[...text('env'), ...text('memory'), 2, ...limits]]),
    ...section(
      3,
      routines.map((_, index) => unsigned(index)),
    ),
    ...section(7, [[...text('main'), 0, 0]]),
    ...section(10, bodies),
  ]);
}
