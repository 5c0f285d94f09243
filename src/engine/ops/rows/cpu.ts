import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import type { RowMap } from '.';

export function fillCpu(target: Matrix, value: number): void {
  floats(target).fill(value);
}

export function combineCpu(from: Matrix, to: Matrix, add: boolean): void {
  const source = floats(from);
  const target = floats(to);
  const { rows, columns } = from;
  for (let row = 0; row < rows; row++) {
    const s = row * from.stride;
    const t = row * to.stride;
    if (add) for (let c = 0; c < columns; c++) target[t + c] += source[s + c];
    else for (let c = 0; c < columns; c++) target[t + c] = source[s + c];
  }
}

export function addColumnSumsCpu(source: Matrix, target: Matrix, squares = false): void {
  const terms = floats(source);
  const { rows, columns, stride } = source;
  const sums = new Float64Array(floats(target));
  for (let row = 0; row < rows; row++) {
    const at = row * stride;
    if (squares) for (let c = 0; c < columns; c++) sums[c] += terms[at + c] * terms[at + c];
    else for (let c = 0; c < columns; c++) sums[c] += terms[at + c];
  }
  floats(target).set(sums);
}

export function addRowsCpu(source: Matrix, target: Matrix, { from, to, weights }: RowMap): void {
  const terms = floats(source);
  const sums = floats(target);
  const { columns } = source;
  for (let i = 0; i < from.length; i++) {
    const weight = weights ? weights[i] : 1;
    const s = from[i] * source.stride;
    const t = to[i] * target.stride;
    for (let c = 0; c < columns; c++) sums[t + c] += weight * terms[s + c];
  }
}
