// The WGSL that every form of the matrix product shares: reading operands, and the epilogue.
import type { Quantization } from '../../quantization';
import { unroll, when } from '../../webgpu/shapes';
import type { MatmulKernel } from '../../webgpu/tuning';
import { activationShader } from '../activation/gpu';
import type { Activation } from '../activation/types';
import { unpackShader } from '../dequantize/gpu';
import { directLoop, stagedLoop } from './registerTiles';
import { subgroupLoop } from './subgroupTiles';

export interface Options {
  transposeA: boolean;
  transposeB: boolean;
  accumulate: boolean;
  bias: boolean;
  activation: Activation | undefined;
  /** Of `b`. */
  quantization: Quantization | undefined;
  kernel: MatmulKernel;
  /** Whether the kernel's last step runs past the end of the sum. */
  ragged: boolean;
  wide: Record<'a' | 'b' | 'out', boolean>;
}

/** `a` or `b`. Its free index `i` is a row or a column of the result; `k` is summed over. */
export interface Operand {
  name: 'a' | 'b';
  extent: string;
  /** Whether neighbours in memory differ in `k`, as opposed to `i`. */
  alongK: boolean;
  wide: boolean;
  quantization?: Quantization;
}

/** Four neighbours in memory from (i, k). Past the end of the sum they are zero. */
function loader({ name, extent, alongK, wide, quantization }: Operand, guarded: boolean): string {
  const [row, column] = alongK ? [`min(i, ${extent} - 1u)`, 'k'] : ['k', 'i'];
  const inside = alongK && !wide ? 'k + vec4u(0, 1, 2, 3) < vec4u(u.depth)' : 'k < u.depth';
  const value = quantization
    ? `unpack_${name}(${row}, ${column})`
    : wide
      ? `${name}(${row}, ${column} / 4u)`
      : `vec4f(${unroll(4, (n) => `${name}(${row}, ${column} + ${n}u)`, ', ')})`;
  return `fn load_${name}(i: u32, k: u32) -> vec4f { return ${guarded ? `select(vec4f(), ${value}, ${inside})` : value}; }`;
}

function store({ accumulate, bias, activation, wide }: Options): string {
  const finish = (column: string, sum: string) => /* wgsl */ `
    let value = ${sum} ${when(accumulate, `+ out(row, ${column})`)} ${when(bias, `+ bias(0u, ${column})`)};
    set_out(split * u.rows + row, ${column}, value);
    ${when(activation !== undefined, `set_activated(row, ${column}, activation(vec4f(value))${wide.out ? '' : '.x'});`)}`;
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
  const { kernel, activation, quantization } = options;
  const operands: Operand[] = [
    { name: 'a', extent: 'u.rows', alongK: !options.transposeA, wide: options.wide.a },
    {
      name: 'b',
      extent: 'u.columns',
      alongK: options.transposeB,
      wide: options.wide.b,
      quantization,
    },
  ];
  const loop =
    kernel.kind === 'subgroup'
      ? subgroupLoop(operands, kernel)
      : kernel.kind === 'staged'
        ? stagedLoop(operands, kernel.tile)
        : directLoop(operands);
  return /* wgsl */ `
    ${activation ? activationShader(activation) : ''}
    ${quantization ? unpackShader('b', quantization) : ''}
    ${operands.map((operand) => loader(operand, options.ragged)).join('\n')}
    ${store(options)}

    // A tile's first row and column, and the stretch of the sum that it takes.
    struct Tile { a: u32, b: u32, split: u32, start: u32, end: u32 }

    fn tileAt(index: u32) -> Tile {
      const SIDE = ${kernel.tile}u;
      let across = (u.columns + SIDE - 1u) / SIDE;
      let down = (u.rows + SIDE - 1u) / SIDE;
      let split = index / (across * down);
      let start = split * u.splitDepth;
      return Tile(index / across % down * SIDE, index % across * SIDE, split, start, min(u.depth, start + u.splitDepth));
    }

    ${loop}`;
}
