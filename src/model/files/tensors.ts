// What the readers of weight files share: named tensors that are read one at a time, as f32.
import { getFloat16 } from '@petamoriken/float16';
import type { Bytes } from '../../data/sources/bytes';

export interface StoredTensor {
  shape: number[];
  read(): Promise<Float32Array>;
}

export type TensorFile = Map<string, StoredTensor>;

export const FLOAT_BYTES = { F32: 4, F16: 2, BF16: 2 };
export type FloatType = keyof typeof FLOAT_BYTES;

export const sizeOfShape = (shape: readonly number[]): number =>
  shape.reduce((size, side) => size * side, 1);

let halfValues: Float32Array | undefined;

export function toFloats(bytes: Bytes, type: FloatType): Float32Array {
  const { buffer } = bytes.byteLength === bytes.buffer.byteLength ? bytes : bytes.slice();
  if (type === 'F32') return new Float32Array(buffer);
  const bits = new Uint16Array(buffer);
  if (type === 'BF16')
    return new Float32Array(new Uint32Array(bits).map((value) => value << 16).buffer);
  const every = new DataView(
    new Uint16Array(halfValues ? 0 : 2 ** 16).map((_, index) => index).buffer,
  );
  const table = (halfValues ??= new Float32Array(2 ** 16).map((_, index) =>
    getFloat16(every, 2 * index, true),
  ));
  return new Float32Array(bits).map((value) => table[value]);
}
