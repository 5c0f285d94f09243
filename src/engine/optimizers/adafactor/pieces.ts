// Cuts every tensor into pieces of a few rows, and lists them in tables, so that one dispatch can
// serve all the tensors that a GPU can bind together.
import { ALIGNMENT, reshape, spansOf, upload, type Matrix } from '../../matrix';
import { gpuDevice } from '../../webgpu/device';
import type { FactoredTensor } from './types';

export const PIECE_ROWS = 64;

/** `start` is its first element in its window, `rowMeans` its first row's in the means, and `partials` its column sums'. */
export const PIECE_FIELDS = [
  'tensor',
  'start',
  'rows',
  'columns',
  'rowMeans',
  'columnMeans',
  'partials',
] as const;
/** A tensor's pieces have their `partials` one after another. */
export const TENSOR_FIELDS = [
  'rows',
  'columns',
  'rowMeans',
  'columnMeans',
  'partials',
  'pieces',
] as const;

/** A stretch of one slab, `[1, elements]`, and the table of the pieces in it. */
export type Window = Record<'value' | 'gradient' | 'pieces', Matrix>;

/** WGSL that defines the struct `Name`, and `name(index)` to read one from a bound table. */
export const tableReader = (
  name: string,
  table: string,
  fields: readonly string[],
): string => /* wgsl */ `
  struct ${name}Fields { ${fields.map((field) => `${field}: u32`).join(', ')} }
  fn ${name}(index: u32) -> ${name}Fields {
    return ${name}Fields(${fields.map((_, column) => `${table}(index, ${column}u)`).join(', ')});
  }`;

export function cutIntoPieces(tensors: readonly FactoredTensor[]): {
  windows: Window[];
  table: Matrix;
  partials: number;
} {
  const most = gpuDevice().bindingElements - 2 * ALIGNMENT;
  const windows: { first: FactoredTensor; start: number; end: number; pieces: number[] }[] = [];
  const table: number[] = [];
  let partials = 0;
  tensors.forEach((tensor, index) => {
    const { value, rowMeans, columnMeans } = tensor;
    const { rows, columns } = value;
    const spans = spansOf(rows, Math.max(1, Math.min(PIECE_ROWS, Math.floor(most / columns))));
    table.push(rows, columns, rowMeans.offset, columnMeans.offset, partials, spans.length);
    let window = windows.findLast(({ first }) => first.value.tensor === value.tensor);
    for (const span of spans) {
      const start = value.offset + span.start * columns;
      const end = start + span.length * columns;
      if (!window || end - window.start > most) {
        window = { first: tensor, start, end, pieces: [] };
        windows.push(window);
      }
      window.end = end;
      window.pieces.push(
        index,
        start - window.start,
        span.length,
        columns,
        rowMeans.offset + span.start,
        columnMeans.offset,
        partials,
      );
      partials += columns;
    }
  });
  return {
    windows: windows.map(({ first, start, end, pieces }) => ({
      value: reshape(first.value, 1, end - start, start - first.value.offset),
      gradient: reshape(first.gradient, 1, end - start, start - first.value.offset),
      pieces: upload(Int32Array.from(pieces), PIECE_FIELDS.length),
    })),
    table: upload(Int32Array.from(table), TENSOR_FIELDS.length),
    partials,
  };
}
