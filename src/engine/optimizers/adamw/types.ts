import type { Matrix } from '../../matrix';

export interface AdamUpdate {
  arrays: Record<'value' | 'gradient' | 'mean' | 'square', Matrix>;
  clip: Matrix;
  settings: Record<
    'beta1' | 'beta2' | 'epsilon' | 'decayFactor' | 'stepSize' | 'squareCorrection',
    number
  >;
}
