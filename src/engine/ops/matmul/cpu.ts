// Matrix products on XNNPACK, which wants contiguous, untransposed operands.
import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import { product, scratch, transpose } from '../../wasm/xnnpack';
import { geluCpu } from '../gelu/cpu';
import { combineCpu } from '../rows/cpu';
import type { Product } from '.';

/** XNNPACK repacks its right operand on every call, at about six times the cost of a transpose. */
const PACKING_COST = 6;

function operand(name: string, matrix: Matrix, transposed: boolean): Matrix {
  const { rows, columns, stride } = matrix;
  let contiguous = matrix;
  if (stride !== columns) {
    contiguous = scratch(transposed ? 'gathered' : name, rows, columns);
    combineCpu(matrix, contiguous, false);
  }
  if (!transposed) return contiguous;
  const result = scratch(name, columns, rows);
  transpose(contiguous, result);
  return result;
}

function addBias(out: Matrix, bias: Matrix): void {
  const values = floats(out);
  const terms = floats(bias);
  const { rows, columns, stride } = out;
  for (let row = 0; row < rows; row++) {
    const at = row * stride;
    for (let c = 0; c < columns; c++) values[at + c] += terms[c];
  }
}

export function matmulCpu(args: Product): void {
  const {
    a,
    b,
    out,
    transposeA = false,
    transposeB = false,
    accumulate = false,
    bias,
    activated,
  } = args;
  const { rows, columns } = out;
  const result = accumulate || out.stride !== columns ? scratch('product', rows, columns) : out;

  // a b is also the transpose of b' a', which is cheaper when `a` is the small one, as in decoding.
  const [sizeA, sizeB] = [a.rows * a.columns, b.rows * b.columns];
  const direct = sizeB * (PACKING_COST + Number(transposeB)) + sizeA * Number(transposeA);
  const swapped =
    sizeA * (PACKING_COST + Number(!transposeA)) + sizeB * Number(!transposeB) + rows * columns;
  if (direct <= swapped) {
    product(operand('left', a, transposeA), operand('right', b, transposeB), result);
  } else {
    const flipped = scratch('flipped', columns, rows);
    product(operand('left', b, !transposeB), operand('right', a, !transposeA), flipped);
    transpose(flipped, result);
  }

  if (result !== out) combineCpu(result, out, accumulate);
  if (bias) addBias(out, bias);
  if (activated) geluCpu(out, activated);
}
