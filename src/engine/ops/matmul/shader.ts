// The WGSL that every form of the matrix product shares: reading operands, and the epilogue.
import type { Quantization } from '../../quantization';
import { alignedToVec4, fitsVec4 } from '../../webgpu/bindings';
import type { Arguments } from '../../webgpu/kernel';
import { unroll, when } from '../../webgpu/shapes';
import { activationShader } from '../activation/gpu';
import { unpackShader } from '../dequantize/gpu';
import type { Product } from './types';

/** `a` or `b`. Its free index `i` is a row or a column of the result; `k` is summed over. */
export interface Operand {
  name: 'a' | 'b';
  extent: string;
  /** Whether neighbours in memory differ in `k`, as opposed to `i`. */
  alongK: boolean;
  wide: boolean;
  half: boolean;
  quantization?: Quantization;
}

/** A part of a kernel: its share of the dispatch's arguments, and its WGSL. */
export interface ShaderPart extends Required<Pick<Arguments, 'wide' | 'variant'>> {
  source(): string;
}

export const depthOf = ({ a, transposeA }: Product): number => (transposeA ? a.rows : a.columns);

export function operandsOf({ a, b, transposeA = false, transposeB = false }: Product): Operand[] {
  const { quantization } = b;
  const wide = !quantization && alignedToVec4(b);
  return [
    { name: 'a', extent: 'u.rows', alongK: !transposeA, wide: alignedToVec4(a), half: a.half },
    { name: 'b', extent: 'u.columns', alongK: transposeB, wide, half: b.half, quantization },
  ];
}

function loader({ name, extent, alongK, wide, quantization }: Operand, ragged: boolean): string {
  const [row, column] = alongK ? [`min(i, ${extent} - 1u)`, 'k'] : ['k', 'i'];
  const inside = alongK ? 'k + vec4u(0, 1, 2, 3) < vec4u(u.depth)' : 'k < u.depth';
  const value = quantization
    ? `unpack_${name}(${row}, ${column})`
    : wide
      ? `${name}(${row}, ${column} / 4u)`
      : `vec4f(${unroll(4, (n) => `${name}(${row}, ${column} + ${n}u)`, ', ')})`;
  return /* wgsl */ `
    ${quantization ? unpackShader(name, quantization) : ''}
    fn load_${name}(i: u32, k: u32) -> vec4f { return ${ragged ? `select(vec4f(), ${value}, ${inside})` : value}; }`;
}

/**
 * Defines `load_a(i, k)` and `load_b(i, k)`: four neighbours in memory. If the kernel's last step is
 * `ragged`, those past the end of the sum are zero.
 */
export function loaders(operands: Operand[], ragged: boolean): ShaderPart {
  return {
    wide: operands.flatMap(({ name, wide }) => (wide ? name : [])),
    variant: [operands[0].alongK, operands[1].alongK, operands[1].quantization ?? 'floats', ragged],
    source: () => operands.map((operand) => loader(operand, ragged)).join('\n'),
  };
}

/** Defines `store(split, row, column, sums)`, which finishes four sums. Splits lie below one another. */
export function epilogueOf({ out, accumulate = false, bias, epilogue }: Product): ShaderPart {
  const wide = fitsVec4(out, bias, epilogue?.out);
  const finish = (column: string, sum: string) => /* wgsl */ `
    let value = ${sum} * u.scale ${when(accumulate, `+ out(row, ${column})`)} ${when(bias !== undefined, `+ bias(0u, ${column})`)};
    set_out(split * u.rows + row, ${column}, value);
    ${when(epilogue !== undefined, `set_activated(row, ${column}, activation(vec4f(value))${when(!wide, '.x')});`)}`;
  return {
    wide: wide ? ['out', 'bias', 'activated'] : [],
    variant: [accumulate, epilogue?.activation ?? 'none'],
    source: () => /* wgsl */ `
      ${epilogue ? activationShader(epilogue.activation) : ''}
      fn store(split: u32, row: u32, column: u32, sums: vec4f) {
        if (row >= u.rows || column >= u.columns) { return; }
        ${wide ? finish('column / 4u', 'sums') : `for (var n = 0u; n < min(4u, u.columns - column); n++) { ${finish('column + n', 'sums[n]')} }`}
      }`,
  };
}

/** What every kernel that ends in `store` is given. */
export function productArguments(product: Product, parts: ShaderPart[]) {
  const { a, b, out, bias, epilogue, scale = 1 } = product;
  return {
    read: { a, b, bias },
    write: { out, activated: epilogue?.out },
    wide: parts.flatMap(({ wide }) => wide),
    variant: parts.flatMap(({ variant }) => variant),
    ints: { rows: out.rows, columns: out.columns, depth: depthOf(product) },
    floats: { scale },
    flops: 2 * out.rows * out.columns * depthOf(product),
  };
}
