// The matrix product on subgroup matrices, an experimental feature that reaches a GPU's matrix units.
// Operands and sums pass through workgroup memory, which deals with edges and with the epilogue.
import type { SubgroupKernel } from '../../webgpu/tuning';
import { WORKGROUP_SIZE } from '../../webgpu/kernel';
import { unroll } from '../../webgpu/shapes';
import { TILE_DEPTH } from './registerTiles';
import type { Operand } from './shader';

export function subgroupLoop(
  operands: Operand[],
  { tile: side, shape, subgroupSize }: SubgroupKernel,
): string {
  const { componentType: type, M, N, K } = shape;
  const across = side / N;
  const subgroups = WORKGROUP_SIZE / subgroupSize;
  const own = ((side / M) * across) / subgroups;
  const eachPart = (code: (sum: string, top: string, left: string) => string) =>
    unroll(own, (n) =>
      code(
        `sum${n}`,
        `(subgroup * ${own}u + ${n}u) / ${across}u * ${M}u`,
        `(subgroup * ${own}u + ${n}u) % ${across}u * ${N}u`,
      ),
    );

  /** `a` is staged as [i][k], and `b` as [k][i]. */
  function stage({ name, alongK }: Operand): string {
    const [i, step] = alongK
      ? [`part / ${TILE_DEPTH / 4}u`, `part % ${TILE_DEPTH / 4}u * 4u`]
      : [`part % ${side / 4}u * 4u`, `part / ${side / 4}u`];
    const index = (n: number) => {
      const [free, summed] = alongK ? ['i', `(step + ${n}u)`] : [`(i + ${n}u)`, 'step'];
      return name === 'a'
        ? `${free} * ${TILE_DEPTH}u + ${summed}`
        : `${summed} * ${side}u + ${free}`;
    };
    return /* wgsl */ `
      for (var part = thread; part < ${(side * TILE_DEPTH) / 4}u; part += ${WORKGROUP_SIZE}u) {
        let i = ${i};
        let step = ${step};
        let values = load_${name}(tile.${name} + i, k + step);
        ${unroll(4, (n) => `${name}_staged[${index(n)}] = ${type}(values[${n}]);`)}
      }`;
  }

  return /* wgsl */ `
    var<workgroup> a_staged: array<${type}, ${side * TILE_DEPTH}>;
    var<workgroup> b_staged: array<${type}, ${side * TILE_DEPTH}>;
    var<workgroup> sums: array<f32, ${side * side}>;

    fn run(group: u32, thread: u32, subgroup: u32) {
      let tile = tileAt(group);
      ${eachPart((sum) => `var ${sum} = subgroup_matrix_result<f32, ${N}, ${M}>();`)}
      for (var k = tile.start; k < tile.end; k += ${TILE_DEPTH}u) {
        ${operands.map(stage).join('\n')}
        workgroupBarrier();
        for (var step = 0u; step < ${TILE_DEPTH}u; step += ${K}u) {
          ${eachPart(
            (sum, top, left) => /* wgsl */ `${sum} = subgroupMatrixMultiplyAccumulate(
              subgroupMatrixLoad<subgroup_matrix_left<${type}, ${K}, ${M}>, row_major>(&a_staged, ${top} * ${TILE_DEPTH}u + step, ${TILE_DEPTH}u),
              subgroupMatrixLoad<subgroup_matrix_right<${type}, ${N}, ${K}>, row_major>(&b_staged, step * ${side}u + ${left}, ${side}u),
              ${sum});`,
          )}
        }
        workgroupBarrier();
      }
      ${eachPart((sum, top, left) => `subgroupMatrixStore<row_major>(&sums, ${top} * ${side}u + ${left}, ${sum}, ${side}u);`)}
      workgroupBarrier();
      for (var at = thread * 4u; at < ${side * side}u; at += ${4 * WORKGROUP_SIZE}u) {
        store(tile.split, tile.a + at / ${side}u, tile.b + at % ${side}u, vec4f(${unroll(4, (n) => `sums[at + ${n}u]`, ', ')}));
      }
    }`;
}
