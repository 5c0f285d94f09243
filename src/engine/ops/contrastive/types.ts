import type { Matrix } from '../../matrix';

export interface Hinge {
  /** `[pairs, 2 * pairs]`. In: cosines of anchors with all rows. Out: their gradient. */
  cosines: Matrix;
  preferences: Matrix;
  losses: Matrix;
  margin: number;
  semiHard: boolean;
}
