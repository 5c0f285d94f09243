// Matrix products in which each thread keeps blocks of 4 x 4 sums in registers. All of them add in
// the same order, so the choice among them never changes a result.
import { WORKGROUP_SIZE } from '../../webgpu/kernel';
import { unroll } from '../../webgpu/shapes';
import type { Operand } from './shader';

/** How much of the sum passes through workgroup memory at a time. */
export const TILE_DEPTH = 16;

/** Writes code for each row of a thread's sums and each block along that row. */
function eachSum(
  blocks: number,
  code: (sum: string, row: number, block: number) => string,
): string {
  return unroll(4 * blocks * blocks, (n) => code(`sum${n}`, Math.floor(n / blocks), n % blocks));
}

const zeroSums = (blocks: number) => eachSum(blocks, (sum) => `var ${sum} = vec4f();`);

/** One step of the sum. `value` names four values of an operand. */
function outerProduct(blocks: number, value: (name: string, block: number) => string): string {
  return eachSum(
    blocks,
    (sum, row, block) =>
      `${sum} = fma(vec4f(${value('a', row >> 2)}[${row & 3}]), ${value('b', block)}, ${sum});`,
  );
}

/** A thread's blocks begin at `top` and `left`, and lie `apart`. */
function storeSums(blocks: number, top: string, left: string, apart: number): string {
  return eachSum(
    blocks,
    (sum, row, block) =>
      `store(tile.split, ${top} + ${(row >> 2) * apart + (row & 3)}u, ${left} + ${block * apart}u, ${sum});`,
  );
}

/** A 4 x 4 block of an operand from (i, k), with a column for each step of `k`. */
function blockOf({ name, alongK }: Operand, i: string, k: string): string {
  const loads = unroll(
    4,
    (n) => (alongK ? `load_${name}(${i} + ${n}u, ${k})` : `load_${name}(${i}, ${k} + ${n}u)`),
    ', ',
  );
  return `${alongK ? 'transpose' : ''}(mat4x4f(${loads}))`;
}

/** Each thread makes a tile of 8 x 8 by itself, reading straight from the buffers. */
export function directLoop(operands: Operand[]): string {
  const fetch = (operand: Operand) =>
    unroll(
      2,
      (block) =>
        `let ${operand.name}${block} = ${blockOf(operand, `tile.${operand.name} + ${4 * block}u`, 'k')};`,
    );
  return /* wgsl */ `
    fn run(group: u32, thread: u32) {
      let tile = tileAt(group * ${WORKGROUP_SIZE}u + thread);
      if (tile.start >= u.depth) { return; }
      ${zeroSums(2)}
      for (var k = tile.start; k < tile.end; k += 4u) {
        ${operands.map(fetch).join('\n')}
        ${unroll(4, (step) => outerProduct(2, (name, block) => `${name}${block}[${step}]`))}
      }
      ${storeSums(2, 'tile.a', 'tile.b', 4)}
    }`;
}

/** 8 x 8 threads share a tile of 32 or 64 a side, whose operands pass through workgroup memory as [k][i / 4]. */
export function stagedLoop(operands: Operand[], side: number): string {
  const blocks = side / 32;
  function stage(operand: Operand): string {
    // Neighbouring threads read neighbouring memory.
    const [i, step] = operand.alongK
      ? ['thread / 4u', 'thread % 4u']
      : [`thread % ${side / 4}u`, `thread / ${side / 4}u`];
    return /* wgsl */ `
      if (thread < ${side}u) {
        let block = ${blockOf(operand, `tile.${operand.name} + ${i} * 4u`, `k + ${step} * 4u`)};
        ${unroll(4, (n) => `${operand.name}_staged[${step} * 4u + ${n}u][${i}] = block[${n}];`)}
      }`;
  }
  return /* wgsl */ `
    ${operands.map(({ name }) => `var<workgroup> ${name}_staged: array<array<vec4f, ${side / 4 + 1}>, ${TILE_DEPTH}>;`).join('\n')}

    fn run(group: u32, thread: u32) {
      let tile = tileAt(group);
      let a_lane = thread / 8u;
      let b_lane = thread % 8u;
      ${zeroSums(blocks)}
      for (var k = tile.start; k < tile.end; k += ${TILE_DEPTH}u) {
        ${operands.map(stage).join('\n')}
        workgroupBarrier();
        for (var step = 0u; step < ${TILE_DEPTH}u; step++) {
          ${operands.map(({ name }) => unroll(blocks, (block) => `let ${name}${block} = ${name}_staged[step][${name}_lane + ${8 * block}u];`)).join('\n')}
          ${outerProduct(blocks, (name, block) => `${name}${block}`)}
        }
        workgroupBarrier();
      }
      ${storeSums(blocks, 'tile.a + a_lane * 4u', 'tile.b + b_lane * 4u', 32)}
    }`;
}
