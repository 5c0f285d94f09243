// The bookkeeping of one source's beam search, rule for rule as in Transformers.
import type { Stopping } from '../data/tokenizer/tokenizer';
import type { Tokens } from '../model/packing';
import type { Decoding } from './settings';

export interface Beam {
  /** Begins with what the output follows: a start token, or the prompt. */
  tokens: Tokens;
  logProbability: number;
  /** The row that its parent had in the last step. */
  parent: number;
}

export interface Hypothesis {
  /** All that was generated. The last is one that ends an output, unless it was cut off. */
  tokens: number[];
  score: number;
}

/** Below this, `topK` had no token to give. */
const NO_TOKEN = -1e29;

export class Search {
  /** Empty once the search is over. */
  live: Beam[];
  /** Best first. */
  finished: Hypothesis[] = [];

  constructor(
    private readonly settings: Decoding,
    private readonly stopping: Stopping,
    private readonly start: Tokens,
  ) {
    this.live = [{ tokens: start, logProbability: 0, parent: 0 }];
  }

  /** What its best live beam has written so far. */
  get written(): Tokens {
    return this.live[0].tokens.slice(this.start.length);
  }

  /** How many more its live beams may write. */
  get tokensLeft(): number {
    return this.settings.maxTokens - (this.live[0].tokens.length - this.start.length);
  }

  /** `best` has `2 * beams` (log-probability, token) pairs for each row; ours begin at `firstRow`. */
  advance(best: Float32Array, firstRow: number): void {
    const { beams, maxTokens, lengthPenalty, earlyStopping } = this.settings;
    const { endIds, minTokens } = this.stopping;
    const length = this.live[0].tokens.length - this.start.length + 1;
    const candidates = this.live
      .flatMap((beam, index) =>
        Array.from({ length: 2 * beams }, (_, rank) => {
          const parent = firstRow + index;
          const at = 2 * (parent * 2 * beams + rank);
          const token = best[at + 1];
          return {
            beam,
            parent,
            token,
            ends: endIds.includes(token),
            logProbability: beam.logProbability + best[at],
          };
        }),
      )
      .filter(
        ({ ends, logProbability }) => logProbability > NO_TOKEN && (!ends || length > minTokens),
      )
      .sort((a, b) => b.logProbability - a.logProbability);
    if (candidates.length === 0) throw new Error("The model's outputs are not finite numbers.");

    const normalized = (logProbability: number) => logProbability / length ** lengthPenalty;
    this.live = [];
    candidates.forEach(({ beam, parent, token, ends, logProbability }, rank) => {
      if (!ends && length < maxTokens) {
        if (this.live.length < beams)
          this.live.push({ tokens: [...beam.tokens, token], logProbability, parent });
      } else if (rank < beams) {
        this.finished.push({
          tokens: [...beam.tokens.slice(this.start.length), token],
          score: normalized(logProbability),
        });
      }
    });
    this.finished = this.finished.sort((a, b) => b.score - a.score).slice(0, beams);

    if (this.finished.length < beams || this.live.length === 0) return;
    const canImprove = normalized(this.live[0].logProbability) > this.finished[beams - 1].score;
    if (earlyStopping || !canImprove) this.live = [];
  }
}
