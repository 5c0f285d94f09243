// Matrix products in which each thread keeps blocks of 4 x 4 sums in registers. All of them add in
// the same order, so the choice among them never changes a result.
import { WORKGROUP_SIZE } from '../../webgpu/kernel';
import { unroll, when } from '../../webgpu/shapes';
import type { StagedKernel } from '../../webgpu/tuning';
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

/**
 * The threads of a workgroup share a tile, whose operands pass through workgroup memory as [k][i / 4].
 * Each stretch of the sum is fetched into registers while the one before it is multiplied.
 */
export function stagedLoop(operands: Operand[], { tile: side, lanes }: StagedKernel): string {
  const blocks = side / (4 * lanes);
  // An operand has `side` blocks of 4 x 4 to stage. With threads enough, each stages just one.
  const apart = lanes * lanes > side;
  const eachOperand = (code: (operand: Operand, block: string) => string) =>
    operands
      .map((operand, index) =>
        apart
          ? `if (thread / ${side}u == ${index}u) { ${code(operand, 'fetched')} }`
          : code(operand, `fetched_${operand.name}`),
      )
      .join('\n');
  // Neighbouring threads read neighbouring memory.
  const across = ({ alongK }: Operand) => (alongK ? '(job / 4u)' : `(job % ${side / 4}u)`);
  const along = ({ alongK }: Operand) => (alongK ? '(job % 4u)' : `(job / ${side / 4}u)`);
  const fetch = (k: string) =>
    eachOperand(
      (operand, block) =>
        `${block} = ${blockOf(operand, `tile.${operand.name} + ${across(operand)} * 4u`, `${k} + ${along(operand)} * 4u`)};`,
    );
  // The exclusive or spreads a warp's writes over the banks of workgroup memory.
  const stage = eachOperand((operand, block) =>
    unroll(
      4,
      (n) =>
        `${operand.name}_staged[${along(operand)} * 4u + ${n}u][${across(operand)} ^ (${along(operand)} * 2u)] = ${block}[${n}];`,
    ),
  );
  const multiply = (step: number) => /* wgsl */ `{
    ${operands.map(({ name }) => unroll(blocks, (block) => `let ${name}${block} = ${name}_staged[quarter * 4u + ${step}u][(${name}_lane ^ (quarter * 2u)) + ${lanes * block}u];`)).join('\n')}
    ${outerProduct(blocks, (name, block) => `${name}${block}`)}
  }`;
  return /* wgsl */ `
    ${operands.map(({ name }) => `var<workgroup> ${name}_staged: array<array<vec4f, ${side / 4}>, ${TILE_DEPTH}>;`).join('\n')}

    fn run(group: u32, thread: u32) {
      let tile = tileAt(group);
      let a_lane = thread / ${lanes}u % ${lanes}u;
      let b_lane = thread % ${lanes}u;
      let job = thread % ${side}u;
      ${when(apart, 'var fetched: mat4x4f;')}
      ${when(!apart, 'var fetched_a: mat4x4f; var fetched_b: mat4x4f;')}
      ${zeroSums(blocks)}
      ${fetch('tile.start')}
      for (var k = tile.start; k < tile.end; k += ${TILE_DEPTH}u) {
        ${stage}
        workgroupBarrier();
        if (k + ${TILE_DEPTH}u < tile.end) { ${fetch(`k + ${TILE_DEPTH}u`)} }
        for (var quarter = 0u; quarter < ${TILE_DEPTH / 4}u; quarter++) { ${unroll(4, multiply)} }
        workgroupBarrier();
      }
      ${storeSums(blocks, 'tile.a + a_lane * 4u', 'tile.b + b_lane * 4u', 4 * lanes)}
    }`;
}
