// Plain sums and copies of rows, which several ops share. Every sum runs in a fixed order.
import { perBackend } from '../../device';
import type { Matrix } from '../../matrix';
import { addColumnSumsCpu, combineCpu, fillCpu, multiplyCpu, scatterAddCpu } from './cpu';
import { addColumnSumsGpu, combineGpu, fillGpu, multiplyGpu, scatterAddGpu } from './gpu';

export const fill = perBackend({ webgpu: fillGpu, wasm: fillCpu });

export const multiplyInPlace = perBackend({ webgpu: multiplyGpu, wasm: multiplyCpu });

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
export const scatterAdd = perBackend({ webgpu: scatterAddGpu, wasm: scatterAddCpu });

export function rowNumbers(count: number): Int32Array {
  return new Int32Array(count).map((_, row) => row);
}
