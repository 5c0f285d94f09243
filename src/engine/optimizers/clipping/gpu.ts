import type { Matrix } from '../../matrix';
import { EACH_COLUMN, eachRow } from '../../webgpu/shapes';
import type { Limits } from './types';

export function clipFactorGpu(squares: Matrix, limits: Limits, clip: Matrix): void {
  eachRow(
    'clipFactor',
    squares,
    { read: { squares }, write: { clip }, floats: limits },
    () => /* wgsl */ `
    fn each(row: u32) {
      var total = 0.0;
      ${EACH_COLUMN} { total += squares(row, c); }
      let norm = sqrt(rowSum(total)) / u.lossScale;
      if (lane == 0u) {
        set_clip(0u, 0u, norm);
        set_clip(0u, 1u, min(1.0, u.maxNorm / (norm + 1e-6)) / u.lossScale);
      }
    }`,
  );
}
