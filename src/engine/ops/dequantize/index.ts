// Reads quantised weights as floats. The matrix product does that as it goes, with the same code.
import { perBackend } from '../../device';
import { allocate, type Matrix } from '../../matrix';
import type { Quantization } from '../../quantization';
import { dequantizeRowsCpu } from './cpu';
import { dequantizeRowsGpu } from './gpu';

const gather = perBackend({ webgpu: dequantizeRowsGpu, wasm: dequantizeRowsCpu });

/** `[ids, columns]`: those rows of a quantised table. */
export function dequantizeRows(
  format: Quantization,
  table: Matrix,
  ids: Matrix,
  columns: number,
): Matrix {
  const out = allocate(ids.rows, columns);
  gather(format, table, ids, out);
  return out;
}
