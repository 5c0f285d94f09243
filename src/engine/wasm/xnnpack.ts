// Calls the WASM backend's SIMD kernels on contiguous matrices in place. Going through
// TensorFlow.js's ops would copy every view, and cost more than one attention head's arithmetic.
import { allocateLasting, release, reshape, type Matrix } from '../matrix';
import { addressOf, ints, wasmBackend } from './device';

type Export = (...args: number[]) => void;
type Exports = Record<
  '_register_tensor' | '_dispose_data' | '_BatchMatMul' | '_Softmax' | '_Transpose',
  Export
>;

/** Far above the ids that the backend counts up for its own tensors. */
const FIRST_ID = 2 ** 32 - 8;
const FLOAT32 = 0;

const scratchSpace = new Map<string, Matrix>();

/** Working memory that is reused by every call that asks for it under the same name. */
export function scratch(name: string, rows: number, columns: number): Matrix {
  let space = scratchSpace.get(name);
  if (!space || space.columns < rows * columns) {
    if (space) release(space);
    space = allocateLasting(1, rows * columns);
    scratchSpace.set(name, space);
  }
  return reshape(space, rows, columns);
}

function call(
  matrices: Matrix[],
  numbers: number[],
  run: (wasm: Exports, numbersAt: number) => void,
): void {
  const wasm = wasmBackend().wasm as unknown as Exports;
  const list = scratch('numbers', 1, 8);
  ints(list).set(numbers);
  matrices.forEach((matrix, index) => {
    wasm._register_tensor(FIRST_ID + index, matrix.rows * matrix.columns, addressOf(matrix));
  });
  run(wasm, addressOf(list));
  // This also drops XNNPACK's packed copy of a right-hand matrix, which would go stale.
  for (let index = 0; index < matrices.length; index++) wasm._dispose_data(FIRST_ID + index);
}

/** out = a b. The backend's transpose flags are never used: they fall back to a scalar loop. */
export function product(a: Matrix, b: Matrix, out: Matrix): void {
  call([a, b, out], [1, a.rows, a.columns, 1, b.rows, b.columns], (wasm, shapes) => {
    wasm._BatchMatMul(FIRST_ID, shapes, 3, FIRST_ID + 1, shapes + 12, 3, 0, 0, FIRST_ID + 2);
  });
}

export function transpose(x: Matrix, out: Matrix): void {
  call([x, out], [x.rows, x.columns, 1, 0], (wasm, shape) => {
    wasm._Transpose(FIRST_ID, shape, 2, FLOAT32, FIRST_ID + 1, shape + 8, 2);
  });
}

/** The softmax of each row. `out` may be `x`. */
export function softmax(x: Matrix, out: Matrix): void {
  call([x, out], [], (wasm) => {
    wasm._Softmax(FIRST_ID, FIRST_ID + 1, x.columns, x.rows);
  });
}
