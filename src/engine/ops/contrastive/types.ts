import type { Matrix } from '../../matrix';

/** Which of the rows that an anchor may repel is its negative. */
export type NegativeChoice = 'preferred' | 'semi-hard' | 'hardest';

export interface Hinge {
  /** `[pairs, 2 * pairs]`. In: cosines of anchors with all rows. Out: their gradient. */
  cosines: Matrix;
  preferences: Matrix;
  losses: Matrix;
  margin: number;
  choice: NegativeChoice;
}
