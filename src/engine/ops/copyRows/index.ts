// Copies rows by a list that is on the device already, so that every layer can use the same one.
import { perBackend } from '../../device';
import type { Matrix } from '../../matrix';
import { copyRowsCpu } from './cpu';
import { copyRowsGpu } from './gpu';

const copyRows = perBackend({ webgpu: copyRowsGpu, wasm: copyRowsCpu });

/** Row i of `out` becomes row `rows[i]` of `x`. */
export function gatherInto(x: Matrix, rows: Matrix, out: Matrix): void {
  copyRows({ x, out, rows, scatter: false });
}

/** Row `rows[i]` of `out` becomes row i of `x`. No row may be listed twice. */
export function scatterInto(x: Matrix, rows: Matrix, out: Matrix): void {
  copyRows({ x, out, rows, scatter: true });
}
