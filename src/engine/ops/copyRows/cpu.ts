import { floats, ints } from '../../wasm/device';
import type { RowCopy } from './types';

export function copyRowsCpu({ x, out, rows, scatter }: RowCopy): void {
  const source = floats(x);
  const target = floats(out);
  ints(rows).forEach((listed, row) => {
    const from = (scatter ? row : listed) * x.stride;
    target.set(source.subarray(from, from + x.columns), (scatter ? listed : row) * out.stride);
  });
}
