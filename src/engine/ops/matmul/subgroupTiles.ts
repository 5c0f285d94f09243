// The matrix product on subgroup matrices, an experimental feature that reaches a GPU's matrix units.
// Operands and sums pass through workgroup memory, which deals with edges and with the epilogue.
import { unroll } from '../../webgpu/shapes';
import type { SubgroupKernel } from '../../webgpu/tuning';
import type { Operand } from './shader';

/** How much of the sum passes through workgroup memory at a time. */
export const SUBGROUP_DEPTH = 32;
/** Two by two subgroups share a tile. */
const SUBGROUPS_ACROSS = 2;

export const subgroupThreads = ({ subgroupSize }: SubgroupKernel): number =>
  SUBGROUPS_ACROSS ** 2 * subgroupSize;

export function subgroupLoop(operands: Operand[], kernel: SubgroupKernel): string {
  const { tile: side, shape } = kernel;
  const { componentType: type, M, N, K } = shape;
  const share = side / SUBGROUPS_ACROSS;
  const down = share / M;
  const across = share / N;
  const eachSum = (code: (sum: string, row: number, column: number) => string) =>
    unroll(down * across, (n) => code(`sum${n}`, Math.floor(n / across), n % across));

  // An operand is staged as it lies in memory. The padding spreads its rows over the banks.
  const rowLength = ({ alongK }: Operand) => (alongK ? SUBGROUP_DEPTH : side);
  const stride = (operand: Operand) => rowLength(operand) + 8;
  const fetches = (side * SUBGROUP_DEPTH) / 4 / subgroupThreads(kernel);
  const eachFetch = (
    code: (operand: Operand, name: string, row: string, column: string) => string,
  ) =>
    operands
      .map((operand) =>
        unroll(fetches, (n) => {
          const four = `(thread + ${n}u * THREADS)`;
          const fours = rowLength(operand) / 4;
          return code(
            operand,
            `${operand.name}_fetched${n}`,
            `${four} / ${fours}u`,
            `${four} % ${fours}u * 4u`,
          );
        }),
      )
      .join('\n');
  const fetch = (k: string) =>
    eachFetch(({ name, alongK, half }, fetched, row, column) => {
      const [i, step] = alongK ? [row, column] : [column, row];
      const convert = type === 'f16' && !half ? 'narrow' : `vec4<${type}>`;
      return `${fetched} = ${convert}(load_${name}(tile.${name} + ${i}, ${k} + ${step}));`;
    });
  const stage = eachFetch((operand, fetched, row, column) =>
    unroll(
      4,
      (n) =>
        `${operand.name}_staged[${row} * ${stride(operand)}u + ${column} + ${n}u] = ${fetched}[${n}];`,
    ),
  );
  function load(operand: Operand, i: string): string {
    const { name, alongK } = operand;
    const matrix = name === 'a' ? `left<${type}, ${K}, ${M}>` : `right<${type}, ${N}, ${K}>`;
    const order = alongK === (name === 'a') ? 'row_major' : 'col_major';
    const offset = alongK
      ? `(${i}) * ${stride(operand)}u + step`
      : `step * ${stride(operand)}u + ${i}`;
    return `subgroupMatrixLoad<subgroup_matrix_${matrix}, ${order}>(&${name}_staged, ${offset}, ${stride(operand)}u)`;
  }

  return /* wgsl */ `
    ${operands.map((operand) => `var<workgroup> ${operand.name}_staged: array<${type}, ${((side * SUBGROUP_DEPTH) / rowLength(operand)) * stride(operand)}>;`).join('\n')}
    // One matrix of sums for each subgroup.
    var<workgroup> sums: array<f32, ${SUBGROUPS_ACROSS ** 2 * M * N}>;

    fn storeSums(tile: Tile, top: u32, left: u32, thread: u32) {
      workgroupBarrier();
      for (var at = thread * 4u; at < ${SUBGROUPS_ACROSS ** 2 * M * N}u; at += 4u * THREADS) {
        let owner = at / ${M * N}u;
        let row = owner / ${SUBGROUPS_ACROSS}u * ${share}u + top + at / ${N}u % ${M}u;
        let column = owner % ${SUBGROUPS_ACROSS}u * ${share}u + left + at % ${N}u;
        store(tile.split, tile.a + row, tile.b + column, vec4f(${unroll(4, (n) => `sums[at + ${n}u]`, ', ')}));
      }
      workgroupBarrier();
    }

    fn run(group: u32, thread: u32, subgroup: u32) {
      let tile = tileAt(group);
      let top = subgroup / ${SUBGROUPS_ACROSS}u * ${share}u;
      let left = subgroup % ${SUBGROUPS_ACROSS}u * ${share}u;
      ${eachSum((sum) => `var ${sum} = subgroup_matrix_result<f32, ${N}, ${M}>();`)}
      ${eachFetch((_, fetched) => `var ${fetched}: vec4<${type}>;`)}
      ${fetch('tile.start')}
      for (var k = tile.start; k < tile.end; k += ${SUBGROUP_DEPTH}u) {
        ${stage}
        workgroupBarrier();
        if (k + ${SUBGROUP_DEPTH}u < tile.end) { ${fetch(`k + ${SUBGROUP_DEPTH}u`)} }
        for (var step = 0u; step < ${SUBGROUP_DEPTH}u; step += ${K}u) {
          ${unroll(down, (row) => `let a${row} = ${load(operands[0], `top + ${row * M}u`)};`)}
          ${unroll(across, (column) => `let b${column} = ${load(operands[1], `left + ${column * N}u`)};`)}
          ${eachSum((sum, row, column) => `${sum} = subgroupMatrixMultiplyAccumulate(a${row}, b${column}, ${sum});`)}
        }
        workgroupBarrier();
      }
      for (var part = 0u; part < ${down * across}u; part++) {
        ${eachSum((sum, row, column) => `if (part == ${row * across + column}u) { subgroupMatrixStore<row_major>(&sums, subgroup * ${M * N}u, ${sum}, ${N}u); }`)}
        storeSums(tile, part / ${across}u * ${M}u, part % ${across}u * ${N}u, thread);
      }
    }`;
}
