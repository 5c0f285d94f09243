// Two-dimensional views of TensorFlow.js tensors: the only thing that kernels read and write.
import * as tf from '@tensorflow/tfjs';
import { device } from './device';
import type { Quantization } from './quantization';

/** Element (row, column) lies at `offset + row * stride + column` of the tensor. */
export interface Matrix {
  readonly tensor: tf.Tensor;
  readonly offset: number;
  readonly rows: number;
  readonly columns: number;
  readonly stride: number;
  /** TensorFlow.js has no f16, so each of the tensor's values then holds two elements. */
  readonly half: boolean;
  /** If set, the elements are the words of packed weights, which only a product's `b` may be. */
  readonly quantization?: Quantization;
}

/** WebGPU binds buffers at multiples of 256 bytes, which is this many floats. Parameters start on them. */
export const ALIGNMENT = 64;

/** A run of rows, such as one sequence of a packed batch. */
export interface Span {
  readonly start: number;
  readonly length: number;
}

export function allocate(rows: number, columns: number, dtype: tf.DataType = 'float32'): Matrix {
  const tensor = device().allocate([rows, columns], dtype);
  return { tensor, offset: 0, rows, columns, stride: columns, half: false };
}

/** Allocates floats of 16 or 32 bits. */
export function allocateFloats(rows: number, columns: number, half: boolean): Matrix {
  const matrix = allocate(rows, half ? Math.ceil(columns / 2) : columns);
  return { ...matrix, columns, stride: columns, half };
}

/** On a GPU, pads each row to a multiple of 64, so that a vocabulary of any size is read four at a time. */
export function allocatePadded(rows: number, columns: number): Matrix {
  const multiple = device().info.backend === 'webgpu' ? ALIGNMENT : 1;
  return { ...allocate(rows, Math.ceil(columns / multiple) * multiple), columns };
}

export function allocateLike({ rows, columns, half }: Matrix): Matrix {
  return allocateFloats(rows, columns, half);
}

export function upload(values: Float32Array | Int32Array, columns = 1): Matrix {
  const dtype = values instanceof Int32Array ? 'int32' : 'float32';
  const matrix = allocate(values.length / columns, columns, dtype);
  device().write(matrix, values);
  return matrix;
}

export function download(matrix: Matrix): Promise<Float32Array> {
  return device().read(matrix);
}

export function sliceRows(matrix: Matrix, { start, length }: Span): Matrix {
  return { ...matrix, offset: matrix.offset + start * matrix.stride, rows: length };
}

export function sliceColumns(matrix: Matrix, start: number, columns: number): Matrix {
  const { tensor, offset, rows, stride, half } = matrix;
  return { tensor, offset: offset + start, rows, columns, stride, half };
}

/** Reads contiguous elements, from the `start`-th, as a matrix of another shape. */
export function reshape(matrix: Matrix, rows: number, columns: number, start = 0): Matrix {
  const { tensor, offset, half } = matrix;
  return { tensor, offset: offset + start, rows, columns, stride: columns, half };
}

/** Cuts `total` rows into consecutive spans of at most `most`. */
export function spansOf(total: number, most: number): Span[] {
  return Array.from({ length: Math.ceil(total / most) }, (_, index) => ({
    start: index * most,
    length: Math.min(most, total - index * most),
  }));
}

/** Frees whatever `work` allocates, except the matrices that it returns or that are retained. */
export function scoped<Result>(work: () => Result): Result {
  let result: Result | undefined;
  tf.tidy(() => {
    result = work();
    return result instanceof Promise ? undefined : (result as tf.TensorContainer);
  });
  return result as Result;
}

/** Keeps a matrix alive beyond its scope, until a matching `release`. */
export function retain(matrix: Matrix): Matrix {
  tf.backend().incRef(matrix.tensor.dataId);
  return matrix;
}

export function release(matrix: Matrix): void {
  tf.backend().disposeData(matrix.tensor.dataId);
}

/** Allocates a matrix that belongs to no scope and lives until it is released. */
export function allocateLasting(
  rows: number,
  columns: number,
  type: 'float32' | 'float16' | 'int32' = 'float32',
): Matrix {
  const matrix = retain(
    type === 'float16' ? allocateFloats(rows, columns, true) : allocate(rows, columns, type),
  );
  disown(matrix);
  return matrix;
}

/** Ends its scope's hold on a matrix early. It is freed unless it is retained. */
export function disown(matrix: Matrix): void {
  matrix.tensor.dispose();
}
