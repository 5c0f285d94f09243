// The instructions that CPU kernels use. A plain number takes the kind of the operand beside it.
import {
  assemble,
  emit,
  int,
  repeatWhile,
  unsigned,
  variable,
  when,
  type Kind,
  type Value,
} from './assembler';
import { OP } from './opcodes';

type Operand = Value | number;

const simd = (opcode: number) => [OP.SIMD_PREFIX, ...unsigned(opcode)];
const apply = (kind: Kind, code: number[], ...operands: Value[]): Value => ({
  kind,
  code: [...operands.flatMap((operand) => operand.code), ...code],
});

export function constant(kind: 'floats' | 'ints', ...lanes: number[]): Value {
  const values = new (kind === 'floats' ? Float32Array : Int32Array)(
    [0, 1, 2, 3].map((lane) => lanes[lane % lanes.length]),
  );
  return apply(kind, [...simd(OP.V128_CONST), ...new Uint8Array(values.buffer)]);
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

export const add = binary({ int: OP.I32_ADD, ints: OP.I32X4_ADD, floats: OP.F32X4_ADD });
export const subtract = binary({ int: OP.I32_SUB, ints: OP.I32X4_SUB, floats: OP.F32X4_SUB });
export const multiply = binary({ int: OP.I32_MUL, ints: OP.I32X4_MUL, floats: OP.F32X4_MUL });
export const divide = binary({ int: OP.I32_DIV_S, floats: OP.F32X4_DIV });
export const remainder = binary({ int: OP.I32_REM_S });
export const max = binary({ ints: OP.I32X4_MAX_S, floats: OP.F32X4_PMAX });
export const and = binary({ int: OP.I32_AND, ints: OP.V128_AND, floats: OP.V128_AND });
export const xor = binary({ ints: OP.V128_XOR });
export const equal = binary({ int: OP.I32_EQ });
export const less = binary({ int: OP.I32_LT_S, floats: OP.F32X4_LT });
/** Unsigned. */
export const atLeast = binary({ ints: OP.I32X4_GE_U });

export const abs = (x: Value): Value => apply('floats', simd(OP.F32X4_ABS), x);
export const sqrt = (x: Value): Value => apply('floats', simd(OP.F32X4_SQRT), x);
/** With zeros shifted in. A vector's lanes are taken as integers. */
export const shiftRight = (x: Value, bits: number): Value =>
  x.kind === 'int'
    ? apply('int', [OP.I32_SHR_U], x, int(bits))
    : apply('ints', simd(OP.I32X4_SHR_U), x, int(bits));
export const shiftLeft = (x: Value, bits: number): Value =>
  apply('ints', simd(OP.I32X4_SHL), x, int(bits));
export const shiftRightSigned = (x: Value, bits: number): Value =>
  apply('ints', simd(OP.I32X4_SHR_S), x, int(bits));
/** The same bits. */
export const asFloats = ({ code }: Value): Value => ({ kind: 'floats', code });
export const toFloats = (x: Value): Value => apply('floats', simd(OP.F32X4_CONVERT_I32X4_S), x);
/** The same bits. */
export const asInts = ({ code }: Value): Value => ({ kind: 'ints', code });
/** The bits of the first lane, which is how a float is passed to a routine. */
export const firstLane = (x: Value): Value => apply('int', [...simd(OP.I32X4_EXTRACT_LANE), 0], x);
/** Two vectors of 32-bit lanes as one of 16-bit lanes, and two of those as one of bytes. */
export const narrowTo16 = binary({ ints: OP.I16X8_NARROW_I32X4_S });
export const narrowTo8 = binary({ ints: OP.I8X16_NARROW_I16X8_S });
/** The lower (0) or upper (1) signed byte of each 16-bit lane. */
export function byteOf16(x: Value, byte: number): Value {
  const raised = byte === 0 ? apply('ints', simd(OP.I16X8_SHL), x, int(8)) : x;
  return apply('ints', simd(OP.I16X8_SHR_S), raised, int(8));
}
/** Each 32-bit lane is the dot product of two pairs of signed 16-bit lanes. */
export const dot16 = binary({ ints: OP.I32X4_DOT_I16X8_S });
/**
 * Adds to each lane of `acc` the dot product of four signed bytes with four of `sevenBits`. It needs
 * relaxed SIMD, and engines agree on it only while every byte of `sevenBits` is from 0 to 127.
 */
export function dot8Add(signed: Value, sevenBits: Value, acc: Value): Value {
  if (features.fusedDot) return fusedDot8Add(signed, sevenBits, acc);
  const pairs = apply('ints', simd(OP.I16X8_RELAXED_DOT_I8X16_I7X16_S), signed, sevenBits);
  return add(acc, apply('ints', simd(OP.I32X4_EXTADD_PAIRWISE_I16X8_S), pairs));
}
const fusedDot8Add = (...operands: [Value, Value, Value]): Value =>
  apply('ints', simd(OP.I32X4_RELAXED_DOT_I8X16_I7X16_ADD_S), ...operands);
export const splatInt = (x: Value): Value => apply('ints', simd(OP.I32X4_SPLAT), x);
export const splatFloat = (code: number[]): Value =>
  apply('floats', [...code, ...simd(OP.F32X4_SPLAT)]);
export const zeros = (): Value => constant('floats', 0);
/** Lane by lane. */
export const choose = (mask: Value, yes: Value, no: Value): Value =>
  apply(yes.kind, simd(OP.V128_BITSELECT), yes, no, mask);

export function smaller(a: Value, b: Operand): Value {
  return apply('int', [OP.SELECT], a, asValue(b, 'int'), less(a, b));
}

export const load = (address: Value, offset = 0): Value =>
  apply('floats', [...simd(OP.V128_LOAD), 2, ...unsigned(offset)], address);
/** One float, in every lane. */
export const loadOne = (address: Value, offset = 0): Value =>
  apply('floats', [...simd(OP.V128_LOAD32_SPLAT), 2, ...unsigned(offset)], address);
export const loadInt = (address: Value, offset = 0): Value =>
  apply('int', [OP.I32_LOAD, 2, ...unsigned(offset)], address);
export const loadLane = (address: Value, into: Value, lane: number): Value =>
  apply('floats', [...simd(OP.V128_LOAD32_LANE), 2, 0, lane], address, into);

export function store(address: Value, value: Value, offset = 0): void {
  emit(address.code, value.code, simd(OP.V128_STORE), [2], unsigned(offset));
}

export function storeOne(address: Value, value: Value, offset = 0, lane = 0): void {
  emit(address.code, value.code, simd(OP.V128_STORE32_LANE), [2], unsigned(offset), [lane]);
}

const RELAXED_MULTIPLY_ADD = simd(OP.F32X4_RELAXED_MADD);

const supportsRelaxedSimd = (): boolean =>
  WebAssembly.validate(
    assemble(
      {
        parameters: [],
        write: () => {
          emit(apply('floats', RELAXED_MULTIPLY_ADD, zeros(), zeros(), zeros()).code, [OP.DROP]);
        },
      },
      false,
    ),
  );

/**
 * An x86 processor without VNNI has no such instruction. An engine then goes through sums of 16 bits,
 * which shows in their saturating on a byte over 127.
 */
function hasFusedDot(): boolean {
  const write = () => {
    const dot = fusedDot8Add(constant('ints', 0x7f7f7f7f), constant('ints', -1), zeros());
    store(int(0), dot);
  };
  const memory = new WebAssembly.Memory({ initial: 1 });
  const module = new WebAssembly.Module(assemble({ parameters: [], write }, false));
  (new WebAssembly.Instance(module, { env: { memory } }).exports.main as () => void)();
  return new Int32Array(memory.buffer)[0] !== 2 * (2 ** 15 - 1);
}

const relaxedSimd = supportsRelaxedSimd();

/** What kernels may use. They are compiled anew when it changes. */
export const features = {
  /** Safari lacks it. */
  relaxedSimd,
  /** Where V8 has to emulate it, three plainer instructions give the same integers sooner. */
  fusedDot: relaxedSimd && hasFusedDot(),
  /** Whether 24 vectors of sums fit in registers, which a trial finds out. */
  wideTiles: false,
};

/** a * b + c, in one instruction where the browser has relaxed SIMD. */
export function multiplyAdd(a: Value, b: Operand, c: Operand): Value {
  if (!features.relaxedSimd) return add(multiply(a, b), c);
  return apply('floats', RELAXED_MULTIPLY_ADD, a, asValue(b, 'floats'), asValue(c, 'floats'));
}

/** Picks lanes of equal size, counted through `a` and then `b`. */
export function shuffle(a: Value, b: Value, lanes: number[]): Value {
  const size = 16 / lanes.length;
  const bytes = lanes.flatMap((lane) =>
    Array.from({ length: size }, (_, byte) => lane * size + byte),
  );
  return apply('floats', [...simd(OP.I8X16_SHUFFLE), ...bytes], a, b);
}

/** Of four vectors as the rows of a matrix. */
export function transpose([a, b, c, d]: Value[]): Value[] {
  return [
    [0, 4, 1, 5],
    [2, 6, 3, 7],
  ].flatMap((interleaved) => {
    const upper = variable(shuffle(a, b, interleaved));
    const lower = variable(shuffle(c, d, interleaved));
    return [shuffle(upper, lower, [0, 1, 4, 5]), shuffle(upper, lower, [2, 3, 6, 7])];
  });
}

/** Combines the four lanes, and puts the result in each. */
export function acrossLanes(combine: (a: Value, b: Value) => Value, value: Value): Value {
  const halves = variable(combine(value, shuffle(value, value, [2, 3, 0, 1])));
  return variable(combine(halves, shuffle(halves, halves, [1, 0, 3, 2])));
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
  const result = multiply(series, shiftLeft(power, 23));
  // The second operand of `andnot` is the mask of what to clear, so a NaN stays one.
  return apply('floats', simd(OP.V128_ANDNOT), result, less(x, -50));
}

export function loop(from: Operand, to: Operand, step: number, body: (index: Value) => void): void {
  const index = variable(asValue(from, 'int'));
  const end = variable(asValue(to, 'int'));
  repeatWhile(less(index, end), () => {
    body(index);
    index.set(add(index, step));
  });
}

/** 0 to `count - 1`, for a loop that is unrolled as the kernel is written. */
export const indices = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

/** Writes `body` for each count from 1 to `most`, and runs the one for `count`, or else for `most`. */
export function forCount(count: Value, most: number, body: (count: number) => void): void {
  if (most === 1) body(1);
  else {
    when(
      less(count, most),
      () => forCount(count, most - 1, body),
      () => body(most),
    );
  }
}
