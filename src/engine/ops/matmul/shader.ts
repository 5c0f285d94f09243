// The WGSL of the matrix product. A workgroup of 8 x 8 threads makes a 64 x 64 tile of the result;
// each thread keeps 8 x 8 sums in registers, as four blocks of 4 x 4 that lie half a tile apart.
import { unroll, when } from '../../webgpu/shapes';
import { GELU } from '../gelu/gpu';

export const TILE = 64;
/** How much of the sum passes through workgroup memory at a time. */
export const TILE_DEPTH = 16;

interface Options {
  transposeA: boolean;
  transposeB: boolean;
  accumulate: boolean;
  bias: boolean;
  gelu: boolean;
  staged: boolean;
  wide: Record<'a' | 'b' | 'out', boolean>;
}

/** `a` or `b`. Its free index `i` is a row or a column of the result; `k` is summed over. */
interface Operand {
  name: 'a' | 'b';
  extent: string;
  /** Whether neighbours in memory differ in `k`, as opposed to `i`. */
  alongK: boolean;
  wide: boolean;
}

/** Four neighbours in memory from (i, k). Past the end of the sum they are zero. */
function loader({ name, extent, alongK, wide }: Operand): string {
  const [row, column] = alongK ? [`min(i, ${extent} - 1u)`, 'k'] : ['k', 'i'];
  const inside = alongK && !wide ? 'k + vec4u(0, 1, 2, 3) < vec4u(u.depth)' : 'k < u.depth';
  const value = wide
    ? `${name}(${row}, ${column} / 4u)`
    : `vec4f(${unroll(4, (n) => `${name}(${row}, ${column} + ${n}u)`, ', ')})`;
  return `fn load_${name}(i: u32, k: u32) -> vec4f { return select(vec4f(), ${value}, ${inside}); }`;
}

/** Copies a slice of an operand to workgroup memory, always laid out as [k][i / 4]. */
function stage({ name, alongK }: Operand): string {
  if (!alongK) {
    return unroll(
      4,
      (n) => /* wgsl */ `
      ${name}_tile[thread / 16u + ${n * 4}u][thread % 16u] =
        load_${name}(${name}_first + thread % 16u * 4u, k + thread / 16u + ${n * 4}u);`,
    );
  }
  return /* wgsl */ `{
    let block = transpose(mat4x4f(${unroll(
      4,
      (n) => `load_${name}(${name}_first + thread / 4u * 4u + ${n}u, k + thread % 4u * 4u)`,
      ', ',
    )}));
    ${unroll(4, (n) => `${name}_tile[thread % 4u * 4u + ${n}u][thread / 4u] = block[${n}];`)}
  }`;
}

/** Reads this thread's two blocks of an operand for four steps of `k`, as columns of a matrix. */
function fetch({ name, alongK }: Operand): string {
  return unroll(2, (half) => {
    const i = `${name}_first + ${name}_lane * 4u + ${half * 32}u`;
    const loads = unroll(
      4,
      (n) => (alongK ? `load_${name}(${i} + ${n}u, k)` : `load_${name}(${i}, k + ${n}u)`),
      ', ',
    );
    return `let ${name}${half} = ${alongK ? 'transpose' : ''}(mat4x4f(${loads}));`;
  });
}

/** One step of the sum: the outer product of eight values of `a` and eight of `b`. */
function outerProduct(value: (name: string, half: number) => string): string {
  return unroll(16, (n) => {
    const [row, half] = [n >> 1, n & 1];
    return `sum${row}_${half} = fma(vec4f(${value('a', row >> 2)}[${row & 3}]), ${value('b', half)}, sum${row}_${half});`;
  });
}

function store({ accumulate, bias, gelu, wide }: Options): string {
  const finish = (column: string, sum: string) => /* wgsl */ `
    let value = ${sum} ${when(accumulate, `+ out(row, ${column})`)} ${when(bias, `+ bias(0u, ${column})`)};
    set_out(split * u.rows + row, ${column}, value);
    ${when(gelu, `set_activated(row, ${column}, gelu(vec4f(value))${wide.out ? '' : '.x'});`)}`;
  return /* wgsl */ `
    fn store(split: u32, row: u32, column: u32, sums: vec4f) {
      if (row >= u.rows || column >= u.columns) { return; }
      ${
        wide.out
          ? finish('column / 4u', 'sums')
          : `for (var n = 0u; n < min(4u, u.columns - column); n++) { ${finish('column + n', 'sums[n]')} }`
      }
    }`;
}

export function matmulShader(options: Options): string {
  const operands: Operand[] = [
    { name: 'a', extent: 'u.rows', alongK: !options.transposeA, wide: options.wide.a },
    { name: 'b', extent: 'u.columns', alongK: options.transposeB, wide: options.wide.b },
  ];
  const stagedLoop = /* wgsl */ `
    for (var k = start; k < end; k += ${TILE_DEPTH}u) {
      ${operands.map(stage).join('\n')}
      workgroupBarrier();
      for (var step = 0u; step < ${TILE_DEPTH}u; step++) {
        let a0 = a_tile[step][a_lane];
        let a1 = a_tile[step][a_lane + 8u];
        let b0 = b_tile[step][b_lane];
        let b1 = b_tile[step][b_lane + 8u];
        ${outerProduct((name, half) => `${name}${half}`)}
      }
      workgroupBarrier();
    }`;
  const directLoop = /* wgsl */ `
    if (a_first + a_lane * 4u >= u.rows) { return; }
    for (var k = start; k < end; k += 4u) {
      ${operands.map(fetch).join('\n')}
      ${unroll(4, (step) => outerProduct((name, half) => `${name}${half}[${step}]`))}
    }`;
  return /* wgsl */ `
    ${when(options.gelu, GELU)}
    ${when(
      options.staged,
      unroll(2, (n) => `var<workgroup> ${'ab'[n]}_tile: array<array<vec4f, 17>, ${TILE_DEPTH}>;`),
    )}
    ${operands.map(loader).join('\n')}
    ${store(options)}
    fn run(group: u32, thread: u32) {
      let across = (u.columns + ${TILE - 1}u) / ${TILE}u;
      let down = (u.rows + ${TILE - 1}u) / ${TILE}u;
      let split = group / (across * down);
      let a_first = group / across % down * ${TILE}u;
      let b_first = group % across * ${TILE}u;
      let a_lane = thread / 8u;
      let b_lane = thread % 8u;
      let start = split * u.splitDepth;
      let end = min(u.depth, start + u.splitDepth);
      ${unroll(16, (n) => `var sum${n >> 1}_${n & 1} = vec4f();`)}
      ${options.staged ? stagedLoop : directLoop}
      ${unroll(16, (n) => {
        const [row, half] = [n >> 1, n & 1];
        return `store(split, a_first + a_lane * 4u + ${(row >> 2) * 32 + (row & 3)}u, b_first + b_lane * 4u + ${half * 32}u, sum${row}_${half});`;
      })}
    }`;
}
