// Binds matrices to a shader: the buffer ranges, and the WGSL through which a kernel reaches them.
import type { Matrix, Span } from '../matrix';
import { ALIGNMENT, spansOf } from '../matrix';
import { gpuDevice } from './device';

export interface Binding {
  name: string;
  matrix: Matrix;
  writable: boolean;
  /** Whether columns are counted, read and written in fours. */
  wide: boolean;
}

/**
 * Declares `name(row, column)` and, for an output, `set_name(row, column, value)`. Both deal in
 * 32 bits whatever is stored, so every kernel takes half-precision matrices and sums in f32.
 */
export function declareBinding({ name, matrix, writable, wide }: Binding, index: number): string {
  const scalar = matrix.tensor.dtype === 'int32' ? 'u32' : 'f32';
  const [type, stored] = [scalar, matrix.half ? 'f16' : scalar].map((one) =>
    wide ? `vec4<${one}>` : one,
  );
  const element = `${name}_data[u.${name}_offset + row * u.${name}_stride + column]`;
  const narrowed = wide ? 'narrow(value)' : 'narrow(vec4f(value)).x';

  return /* wgsl */ `
    @group(0) @binding(${index}) var<storage, ${writable ? 'read_write' : 'read'}> ${name}_data: array<${stored}>;
    fn ${name}(row: u32, column: u32) -> ${type} { return ${type}(${element}); }
    ${writable ? `fn set_${name}(row: u32, column: u32, value: ${type}) { ${element} = ${matrix.half ? narrowed : 'value'}; }` : ''}`;
}

/** Defines `narrow(value)`. WGSL does not promise infinities, so a value that is too large raises a flag. */
export const declareNarrowing = (index: number): string => /* wgsl */ `
  const F16_MAX = 65504.0;
  @group(0) @binding(${index}) var<storage, read_write> overflow: atomic<u32>;
  fn narrow(value: vec4f) -> vec4<f16> {
    if (!all(abs(value) <= vec4f(F16_MAX))) { atomicStore(&overflow, bitcast<u32>(1.0f)); }
    return vec4<f16>(clamp(value, vec4f(-F16_MAX), vec4f(F16_MAX)));
  }`;

/** The part of its buffer to bind for a matrix, and the element at which that part begins. */
export function bufferRange({ matrix, writable }: Binding): {
  range: Required<GPUBufferBinding>;
  first: number;
} {
  const { backend, bindingElements } = gpuDevice();
  const { tensor, offset, rows, columns, stride, half } = matrix;
  const buffer = backend.bufferOf(tensor);
  // Binding a whole buffer lets batches of different lengths reuse one bind group. Two outputs may
  // not overlap, so a part of a buffer that is written is bound by itself.
  const bytes = half ? 2 : 4;
  const whole = !writable || (rows === tensor.shape[0] && offset < stride);
  if (whole && buffer.size <= bindingElements * 4) {
    return { range: { buffer, offset: 0, size: buffer.size }, first: 0 };
  }
  const first = offset - (offset % ((ALIGNMENT * 4) / bytes));
  const elements = Math.ceil((offset + (rows - 1) * stride + columns - first) / 4) * 4;
  if (elements * bytes > bindingElements * 4) {
    throw new Error(
      `A ${rows} by ${columns} matrix is more than this GPU can bind. Lower the micro-batch size.`,
    );
  }
  return { range: { buffer, offset: first * bytes, size: elements * bytes }, first };
}

/** Runs of rows small enough to bind: one, except for a large vocabulary on a modest GPU. */
export function bindableSpans({ rows, stride }: Matrix): Span[] {
  const { bindingElements } = gpuDevice();
  if (rows * stride + ALIGNMENT <= bindingElements) return [{ start: 0, length: rows }];
  const most = Math.floor((bindingElements - ALIGNMENT) / stride);
  return spansOf(rows, Math.max(4, most - (most % 4)));
}

/** Whether its rows start on fours. The last four of a row may then run past its end. */
export const alignedToVec4 = ({ offset, stride }: Matrix): boolean => (offset | stride) % 4 === 0;

/** Whether every matrix can be read four columns at a time. */
export function fitsVec4(...matrices: (Matrix | undefined)[]): boolean {
  return matrices.every((matrix) => !matrix || (alignedToVec4(matrix) && matrix.columns % 4 === 0));
}
