import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import { maskRow, type DropoutMask } from './mask';

export function applyMaskCpu(x: Matrix, mask: DropoutMask, out: Matrix): void {
  const [values, result] = [floats(x), floats(out)];
  const { rows, columns } = x;
  const factors = new Float32Array(columns);
  for (let row = 0; row < rows; row++) {
    maskRow(mask, row, columns, factors);
    for (let c = 0, at = row * columns; c < columns; c++, at++)
      result[at] = values[at] * factors[c];
  }
}
