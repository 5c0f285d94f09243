// The bookkeeping of one source's beam search, rule for rule as in Transformers.
import { END, START } from '../model/architecture';
import type { Decoding } from './settings';

export interface Beam {
  /** Begins with the start token. */
  tokens: number[];
  logProbability: number;
  /** The row that its parent had in the last step. */
  parent: number;
}

export interface Hypothesis {
  /** Without the start and end tokens. */
  tokens: number[];
  score: number;
}

export class Search {
  /** Empty once the search is over. */
  live: Beam[] = [{ tokens: [START], logProbability: 0, parent: 0 }];
  /** Best first. */
  finished: Hypothesis[] = [];

  constructor(private readonly settings: Decoding) {}

  /** `best` has `2 * beams` (log-probability, token) pairs for each row; ours begin at `firstRow`. */
  advance(best: Float32Array, firstRow: number): void {
    const { beams, maxTokens, lengthPenalty, earlyStopping } = this.settings;
    const candidates = this.live.flatMap((beam, index) =>
      Array.from({ length: 2 * beams }, (_, rank) => {
        const parent = firstRow + index;
        const at = 2 * (parent * 2 * beams + rank);
        return {
          beam,
          parent,
          token: best[at + 1],
          logProbability: beam.logProbability + best[at],
        };
      }),
    );
    candidates.sort((a, b) => b.logProbability - a.logProbability);

    const length = this.live[0].tokens.length;
    const normalized = (logProbability: number) => logProbability / length ** lengthPenalty;
    this.live = [];
    candidates.slice(0, 2 * beams).forEach(({ beam, parent, token, logProbability }, rank) => {
      const tokens = token === END ? beam.tokens : [...beam.tokens, token];
      if (token !== END && length < maxTokens) {
        if (this.live.length < beams) this.live.push({ tokens, logProbability, parent });
      } else if (rank < beams) {
        this.finished.push({ tokens: tokens.slice(1), score: normalized(logProbability) });
      }
    });
    this.finished = this.finished.sort((a, b) => b.score - a.score).slice(0, beams);

    if (this.finished.length < beams || this.live.length === 0) return;
    const canImprove = normalized(this.live[0].logProbability) > this.finished[beams - 1].score;
    if (earlyStopping || !canImprove) this.live = [];
  }
}
