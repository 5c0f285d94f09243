// Judges an encoder by its embeddings, as generation alone hides what contrastive training does.
import { dot } from '../data/vectors';
import { mean } from './scores';

export interface SpaceMetrics {
  /** Functions among which each query's own is ranked. */
  n: number;
  /** Mean reciprocal rank of a function when its summary is the query. */
  retrievalMrr: number;
  /** Wang and Isola's: the mean squared distance between related functions. Lower is closer. */
  alignment: number | null;
  /** Wang and Isola's: the log of the mean of exp(-2 d²) over all pairs. Lower is more even. */
  uniformity: number;
  /** Mean reciprocal rank of a function when the query is itself with its variables renamed. Python only. */
  renamingMrr: number | null;
}

export interface Space {
  metrics: SpaceMetrics;
  /** The reciprocal rank for each summary, from which intervals are drawn. */
  ranks: number[];
}

/** The i-th query's right answer is the i-th candidate. A tie counts against it. */
export function reciprocalRanks(
  queries: readonly Float32Array[],
  candidates: readonly Float32Array[],
): number[] {
  return queries.map((query, index) => {
    const own = dot(query, candidates[index]);
    return 1 / candidates.filter((candidate) => dot(query, candidate) >= own).length;
  });
}

const squaredDistance = (a: Float32Array, b: Float32Array) => 2 - 2 * dot(a, b);

/** All vectors have length 1. `related` holds pairs of indices into `code`. */
export function measureSpace(
  {
    code,
    summaries,
    renamed,
  }: Record<'code' | 'summaries', Float32Array[]> & { renamed?: Float32Array[] },
  related: readonly [number, number][],
): Space {
  const closeness = code.flatMap((a, i) =>
    code.slice(0, i).map((b) => Math.exp(-2 * squaredDistance(a, b))),
  );
  const ranks = reciprocalRanks(summaries, code);
  const metrics = {
    n: code.length,
    retrievalMrr: mean(ranks),
    alignment:
      related.length > 0 ? mean(related.map(([i, j]) => squaredDistance(code[i], code[j]))) : null,
    uniformity: closeness.length > 0 ? Math.log(mean(closeness)) : 0,
    renamingMrr: renamed ? mean(reciprocalRanks(renamed, code)) : null,
  };
  return { metrics, ranks };
}
