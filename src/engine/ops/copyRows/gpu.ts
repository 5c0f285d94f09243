import { eachElement } from '../../webgpu/shapes';
import type { RowCopy } from './types';

export function copyRowsGpu({ x, out, rows, scatter }: RowCopy): void {
  eachElement(
    scatter ? 'scatterRows' : 'gatherRows',
    { rows: rows.rows, columns: x.columns },
    { read: { x, listed: rows }, write: { out }, bytes: 8 * rows.rows * x.columns },
    () => /* wgsl */ `
    fn each(row: u32, c: u32) {
      ${scatter ? 'set_out(listed(row, 0u), c, x(row, c));' : 'set_out(row, c, x(listed(row, 0u), c));'}
    }`,
  );
}
