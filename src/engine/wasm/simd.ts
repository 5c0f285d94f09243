// The instructions that CPU kernels use. A plain number takes the kind of the operand beside it.
import {
  assemble,
  emit,
  int,
  repeatWhile,
  unsigned,
  variable,
  type Kind,
  type Value,
} from './assembler';

type Operand = Value | number;

const simd = (opcode: number) => [0xfd, ...unsigned(opcode)];
const apply = (kind: Kind, code: number[], ...operands: Value[]): Value => ({
  kind,
  code: [...operands.flatMap((operand) => operand.code), ...code],
});

export function constant(kind: 'floats' | 'ints', ...lanes: number[]): Value {
  const values = new (kind === 'floats' ? Float32Array : Int32Array)(
    [0, 1, 2, 3].map((lane) => lanes[lane % lanes.length]),
  );
  return apply(kind, [...simd(12), ...new Uint8Array(values.buffer)]);
}

function asValue(operand: Operand, kind: Kind): Value {
  if (typeof operand !== 'number') return operand;
  return kind === 'int' ? int(operand) : constant(kind, operand);
}

/** Takes an instruction's opcode for each kind that it serves. */
const binary =
  (opcodes: Partial<Record<Kind, number>>) =>
  (first: Value, ...rest: Operand[]) =>
    rest.reduce<Value>((left, right) => {
      const opcode = opcodes[left.kind];
      if (opcode === undefined) throw new Error(`There is no such instruction for ${left.kind}.`);
      return apply(
        left.kind,
        left.kind === 'int' ? [opcode] : simd(opcode),
        left,
        asValue(right, left.kind),
      );
    }, first);

export const add = binary({ int: 0x6a, ints: 174, floats: 228 });
export const subtract = binary({ int: 0x6b, floats: 229 });
export const multiply = binary({ int: 0x6c, ints: 181, floats: 230 });
export const divide = binary({ int: 0x6d, floats: 231 });
export const remainder = binary({ int: 0x6f });
export const max = binary({ floats: 235 });
export const and = binary({ int: 0x71, ints: 78, floats: 78 });
export const xor = binary({ ints: 81 });
export const equal = binary({ int: 0x46 });
export const less = binary({ int: 0x48, floats: 67 });
/** Unsigned. */
export const atLeast = binary({ ints: 64 });

export const abs = (x: Value): Value => apply('floats', simd(224), x);
export const sqrt = (x: Value): Value => apply('floats', simd(227), x);
export const shiftRight = (x: Value, bits: number): Value => apply(x.kind, simd(173), x, int(bits));
export const splatInt = (x: Value): Value => apply('ints', simd(17), x);
export const splatFloat = (code: number[]): Value => apply('floats', [...code, ...simd(19)]);
export const zeros = (): Value => constant('floats', 0);
/** Lane by lane. */
export const choose = (mask: Value, yes: Value, no: Value): Value =>
  apply(yes.kind, simd(82), yes, no, mask);

export function smaller(a: Value, b: Operand): Value {
  return apply('int', [0x1b], a, asValue(b, 'int'), less(a, b));
}

export const load = (address: Value, offset = 0): Value =>
  apply('floats', [...simd(0), 2, ...unsigned(offset)], address);
/** One float, in every lane. */
export const loadOne = (address: Value, offset = 0): Value =>
  apply('floats', [...simd(9), 2, ...unsigned(offset)], address);
export const loadInt = (address: Value, offset = 0): Value =>
  apply('int', [0x28, 2, ...unsigned(offset)], address);
export const loadLane = (address: Value, into: Value, lane: number): Value =>
  apply('floats', [...simd(86), 2, 0, lane], address, into);

export function store(address: Value, value: Value, offset = 0): void {
  emit(address.code, value.code, simd(11), [2], unsigned(offset));
}

export function storeOne(address: Value, value: Value, offset = 0, lane = 0): void {
  emit(address.code, value.code, simd(90), [2], unsigned(offset), [lane]);
}

const RELAXED_MULTIPLY_ADD = simd(261);
const canFuse = WebAssembly.validate(
  assemble(
    {
      parameters: [],
      write: () => {
        emit(apply('floats', RELAXED_MULTIPLY_ADD, zeros(), zeros(), zeros()).code, [0x1a]);
      },
    },
    false,
  ),
);

/** a * b + c, in one instruction where the browser has relaxed SIMD. */
export function multiplyAdd(a: Value, b: Operand, c: Operand): Value {
  if (!canFuse) return add(multiply(a, b), c);
  return apply('floats', RELAXED_MULTIPLY_ADD, a, asValue(b, 'floats'), asValue(c, 'floats'));
}

/** Combines the four lanes, and puts the result in each. */
export function acrossLanes(combine: (a: Value, b: Value) => Value, value: Value): Value {
  return [8, 4].reduce((partial: Value, distance) => {
    const order = Array.from({ length: 16 }, (_, byte) => byte ^ distance);
    return variable(combine(partial, apply('floats', [...simd(13), ...order], partial, partial)));
  }, value);
}

/** Coefficients go from the highest power down. */
export function polynomial(x: Value, [first, ...rest]: number[]): Value {
  return rest.reduce(
    (sum, coefficient) => multiplyAdd(sum, x, coefficient),
    constant('floats', first),
  );
}

/** For x <= 0, to 3e-7. It is zero below -50, as denormal numbers would slow whatever follows. */
export function exp(argument: Value): Value {
  const x = variable(argument);
  // Adding 1.5 * 2^23 rounds to a whole number, which is then in the float's low bits.
  const shift = 1.5 * 2 ** 23 + 127;
  const power = variable(multiplyAdd(x, Math.LOG2E, shift));
  const rest = variable(multiplyAdd(subtract(power, shift), -Math.LN2, x));
  const series = polynomial(rest, [1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1, 1]);
  const result = multiply(series, apply('floats', simd(171), power, int(23)));
  // The second operand of `andnot` is the mask of what to clear, so a NaN stays one.
  return apply('floats', simd(79), result, less(x, -50));
}

export function loop(from: Operand, to: Operand, step: number, body: (index: Value) => void): void {
  const index = variable(asValue(from, 'int'));
  const end = variable(asValue(to, 'int'));
  repeatWhile(less(index, end), () => {
    body(index);
    index.set(add(index, step));
  });
}
