// Times matrix products on the open device, apart from uploading and reading back.
import { matmul } from '.';
import {
  allocate,
  allocateFloats,
  disown,
  download,
  scoped,
  sliceRows,
  upload,
  type Matrix,
} from '../../matrix';
import { copyInto } from '../rows';
import type { Product } from './types';

/** Timing goes on until it takes this long, next to which a read-back is small. */
const LEAST_SECONDS = 0.025;

/** Values of both signs, as a GPU multiplies zeros faster than real data. */
export function patterned(rows: number, columns: number, half: boolean): Matrix {
  return scoped(() => {
    const values = new Float32Array(rows * columns);
    for (let i = 0; i < values.length; i++) values[i] = ((i * 7) % 13) / 16 - 0.375;
    const matrix = allocateFloats(rows, columns, half);
    copyInto(upload(values, columns), matrix);
    return matrix;
  });
}

/** A linear layer's three products: forward, to its input's gradient, and to its weight's. */
export function layerProducts(
  tokens: number,
  inputs: number,
  outputs: number,
  half: boolean,
): Product[] {
  const x = patterned(tokens, inputs, half);
  const weight = patterned(outputs, inputs, half);
  const y = patterned(tokens, outputs, half);
  return [
    { a: x, b: weight, transposeB: true, out: allocateFloats(tokens, outputs, half) },
    { a: y, b: weight, out: allocateFloats(tokens, inputs, half) },
    { a: y, transposeA: true, b: x, out: allocate(outputs, inputs) },
  ];
}

export function freeProducts(products: readonly Product[]): void {
  for (const { a, b, out } of products) [a, b, out].forEach(disown);
}

/** Floating-point operations per second. The last product's result must be in 32 bits. */
export async function flopRate(products: readonly Product[]): Promise<number> {
  const lastRow = sliceRows(products[products.length - 1].out, { start: 0, length: 1 });
  async function time(repeats: number): Promise<number> {
    const start = performance.now();
    for (let repeat = 0; repeat < repeats; repeat++)
      for (const product of products) matmul(product);
    await download(lastRow);
    return (performance.now() - start) / 1000;
  }
  // The first run compiles.
  await time(1);
  let repeats = 1;
  let seconds = await time(repeats);
  while (seconds < LEAST_SECONDS) {
    repeats *= 2;
    seconds = await time(repeats);
  }
  const flops = products.reduce(
    (sum, { a, out, transposeA }) =>
      sum + 2 * out.rows * out.columns * (transposeA ? a.rows : a.columns),
    0,
  );
  return (repeats * flops) / Math.min(seconds, await time(repeats));
}
