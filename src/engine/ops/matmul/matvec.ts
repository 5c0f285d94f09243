// The product of a few rows with a layer's weights, as in decoding, where reading the weights is the
// whole cost. A workgroup takes four rows of the weights, and its threads share the sum.
import { dispatch, WORKGROUP_SIZE } from '../../webgpu/kernel';
import { unroll } from '../../webgpu/shapes';
import { depthOf, epilogueOf, loaders, operandsOf, productArguments } from './shader';
import type { Product } from './types';

/** Rows of `a` that one workgroup takes. More are cut into blocks, which read the weights again. */
const BLOCK_ROWS = 8;
/** With more rows than this, tiles reuse enough of what they read. */
const FEW_ROWS = 32;
/** The threads' sums are added in two rounds of this many. */
const RADIX = Math.sqrt(WORKGROUP_SIZE);

/** True too of the narrow product that begins a LoRA adapter. */
export const suitsMatvec = ({ out, transposeA, transposeB }: Product): boolean =>
  !transposeA && !!transposeB && Math.min(out.rows, out.columns) <= FEW_ROWS;

export function multiplyMatvec(product: Product): void {
  const { rows, columns } = product.out;
  const blockRows = Math.min(BLOCK_ROWS, 2 ** Math.ceil(Math.log2(rows)));
  const parts = [loaders(operandsOf(product), depthOf(product) % 4 !== 0), epilogueOf(product)];
  const args = productArguments(product, parts);
  dispatch(
    'matvec',
    Math.ceil(rows / blockRows) * Math.ceil(columns / 4),
    { ...args, variant: [...args.variant, blockRows] },
    () => /* wgsl */ `
      ${parts.map((part) => part.source()).join('\n')}
      const ROWS = ${blockRows}u;
      const RADIX = ${RADIX}u;
      var<workgroup> partial: array<array<vec4f, THREADS>, ROWS>;

      fn run(group: u32, thread: u32) {
        let blocks = (u.rows + ROWS - 1u) / ROWS;
        let top = group % blocks * ROWS;
        let left = group / blocks * 4u;
        ${unroll(blockRows, (row) => `var sum${row} = vec4f();`)}
        for (var k = 4u * thread; k < u.depth; k += 4u * THREADS) {
          let weights = mat4x4f(${unroll(4, (n) => `load_b(left + ${n}u, k)`, ', ')});
          ${unroll(blockRows, (row) => `sum${row} += load_a(top + ${row}u, k) * weights;`)}
        }
        ${unroll(blockRows, (row) => `partial[${row}][thread] = sum${row};`)}
        workgroupBarrier();
        let row = thread / RADIX;
        let lane = thread % RADIX;
        if (row < ROWS) {
          partial[row][lane] = ${unroll(RADIX, (n) => `partial[row][lane + ${n * RADIX}u]`, ' + ')};
        }
        workgroupBarrier();
        if (row < ROWS && lane == 0u) {
          store(0u, top + row, left, ${unroll(RADIX, (n) => `partial[row][${n}]`, ' + ')});
        }
      }`,
  );
}
