import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import type { Limits } from './types';

export function clipFactorCpu(squares: Matrix, { maxNorm, lossScale }: Limits, clip: Matrix): void {
  const norm = Math.sqrt(floats(squares).reduce((sum, value) => sum + value, 0)) / lossScale;
  floats(clip).set([norm, Math.min(1, maxNorm / (norm + 1e-6)) / lossScale]);
}
