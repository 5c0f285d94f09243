import type { Matrix } from '../../matrix';
import type { Layout } from '../attention/layout';

export interface Pointer {
  queries: Matrix;
  keys: Matrix;
  layout: Layout;
  scale: number;
}

export interface PointerGradients {
  dScores: Matrix;
  dQueries: Matrix;
  dKeys: Matrix;
}

/** What a loss or a decoder needs to mix copying into the vocabulary's distribution. */
export interface Copy {
  /** From `pointerScores`. */
  scores: Matrix;
  /** `[outputs, 1]`: the logit of generating, as opposed to copying. */
  gate: Matrix;
  /** `[source tokens, 1]`. */
  sourceIds: Matrix;
  /** The layout's `keyRanges`. */
  ranges: Matrix;
}
