import type { Matrix } from '../../matrix';

export interface Extension {
  past: Matrix | undefined;
  parents: Matrix;
  latest: Matrix;
  /** Tokens in each beam, the latest included. */
  length: number;
  out: Matrix;
}
