// What the readers of weight files share: named tensors that are read a piece at a time, as f32.

import type { Bytes } from '../../data/sources/bytes';
import { download, reshape, spansOf, type Matrix, type Span } from '../../engine/matrix';
import { sizeOfShape } from '../../engine/parameter';

export interface StoredTensor {
  shape: number[];
  /** A run of its elements that is whole rows. */
  read(piece: Span): Promise<Float32Array>;
}

export type TensorFile = Map<string, StoredTensor>;

export const FLOAT_BYTES = { F32: 4, F16: 2, BF16: 2 };
export type FloatType = keyof typeof FLOAT_BYTES;

/** About 16 MB, as a vocabulary table may be a gigabyte. */
const PIECE_ELEMENTS = 2 ** 22;

export function piecesOf({ shape }: StoredTensor): Span[] {
  const columns = shape.at(-1) ?? 1;
  return spansOf(sizeOfShape(shape), Math.ceil(PIECE_ELEMENTS / columns) * columns);
}

export const readWhole = (tensor: StoredTensor): Promise<Float32Array> =>
  tensor.read({ start: 0, length: sizeOfShape(tensor.shape) });

/** A contiguous matrix, as it is when it is read. */
export const onDevice = (matrix: Matrix, shape = [matrix.rows, matrix.columns]): StoredTensor => ({
  shape,
  read: ({ start, length }) => download(reshape(matrix, 1, length, start)),
});

let halfValues: Float32Array | undefined;

function everyHalf(): Float32Array {
  const patterns = new Uint16Array(2 ** 16).map((_, index) => index);
  return new Float32Array(new Float16Array(patterns.buffer));
}

export function toFloats(bytes: Bytes, type: FloatType): Float32Array {
  const { buffer } = bytes.byteLength === bytes.buffer.byteLength ? bytes : bytes.slice();
  if (type === 'F32') return new Float32Array(buffer);
  const halves = new Uint16Array(buffer);
  const values = new Float32Array(halves.length);
  if (type === 'BF16') {
    const bits = new Uint32Array(values.buffer);
    for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  } else {
    const table = (halfValues ??= everyHalf());
    for (let i = 0; i < halves.length; i++) values[i] = table[halves[i]];
  }
  return values;
}
