// Plain sums and copies of rows, which several ops share. Every sum runs in a fixed order.
import { perBackend } from '../../device';
import type { Matrix } from '../../matrix';
import { addColumnSumsCpu, addRowsCpu, combineCpu, fillCpu } from './cpu';
import { addColumnSumsGpu, addRowsGpu, combineGpu, fillGpu } from './gpu';

/** Row `from[i]` of a source, times `weights[i]` if given, goes to row `to[i]` of a target. */
export interface RowMap {
  from: Int32Array;
  to: Int32Array;
  weights?: Float32Array;
}

export const fill = perBackend({ webgpu: fillGpu, wasm: fillCpu });

const combine = perBackend({ webgpu: combineGpu, wasm: combineCpu });

export function addInto(source: Matrix, target: Matrix): void {
  combine(source, target, true);
}

export function copyInto(source: Matrix, target: Matrix): void {
  combine(source, target, false);
}

/** Adds the sum of each column, or of its squares, to a `[1, columns]` target. */
export const addColumnSums = perBackend({ webgpu: addColumnSumsGpu, wasm: addColumnSumsCpu });

/** Adds rows of the source to rows of the target, as a map says. */
export const addRows = perBackend({ webgpu: addRowsGpu, wasm: addRowsCpu });

export function rowNumbers(count: number): Int32Array {
  return new Int32Array(count).map((_, row) => row);
}
