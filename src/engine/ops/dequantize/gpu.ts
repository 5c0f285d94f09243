import { sliceRows, type Matrix } from '../../matrix';
import { BLOCK_SIZE, BLOCK_WORDS, type Quantization } from '../../quantization';
import { bindableSpans } from '../../webgpu/bindings';
import { eachElement } from '../../webgpu/shapes';

/** `word(n)` reads the block's n-th word, and `within` is the column's index in the block. */
const UNPACKERS: Record<Quantization, (word: (index: string) => string) => string> = {
  bf16: (word) => /* wgsl */ `
    let low = ${word('within / 2u')};
    let high = ${word('within / 2u + 1u')};
    return bitcast<vec4f>(vec4u(low << 16u, low & 0xffff0000u, high << 16u, high & 0xffff0000u));`,
  q8: (word) => /* wgsl */ `
    let bytes = bitcast<vec4i>(vec4u(${word('1u + within / 4u')}) << vec4u(24, 16, 8, 0)) >> vec4u(24);
    return vec4f(bytes) * bitcast<f32>(${word('0u')});`,
  q4: (word) => /* wgsl */ `
    let header = ${word('0u')};
    let shifts = vec4u(0, 4, 8, 12) + within % 8u * 4u;
    let nibbles = (vec4u(${word('1u + within / 8u')}) >> shifts) & vec4u(15);
    return vec4f(nibbles) * bitcast<f32>(header << 16u) + bitcast<f32>(header & 0xffff0000u);`,
};

/** Defines `unpack_name(row, column)`: four weights of a bound matrix, from a multiple of four. */
export function unpackShader(name: string, format: Quantization): string {
  return /* wgsl */ `
    fn unpack_${name}(row: u32, column: u32) -> vec4f {
      let block = column / ${BLOCK_SIZE}u * ${BLOCK_WORDS[format]}u;
      let within = column % ${BLOCK_SIZE}u;
      ${UNPACKERS[format]((index) => `${name}(row, block + ${index})`)}
    }`;
}

export function dequantizeRowsGpu(
  format: Quantization,
  table: Matrix,
  ids: Matrix,
  out: Matrix,
): void {
  for (const span of bindableSpans(table)) {
    const args = {
      read: { ids, table: sliceRows(table, span) },
      write: { out },
      wide: ['out'],
      ints: { ...span },
      variant: [format],
      bytes: 4 * out.rows * (table.columns + out.columns),
    };
    eachElement(
      'dequantizeRows',
      { rows: out.rows, columns: out.columns / 4 },
      args,
      () => /* wgsl */ `
      ${unpackShader('table', format)}
      fn each(token: u32, c: u32) {
        // An id below the span wraps round, and so fails the test too.
        let row = ids(token, 0u) - u.start;
        if (row < u.length) { set_out(token, c, unpack_table(row, 4u * c)); }
      }`,
    );
  }
}
