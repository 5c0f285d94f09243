// Chooses the documented functions of its own project that a decoder is shown before a function.
import { Random } from '../engine/random';
import { fingerprint, jaccard, NEAR_COPY, shinglesOf } from './duplicates';
import type { Pair } from './pairs';
import { SPLIT_NAMES } from './splits';
import type { SplitName } from './rows';
import { TfIdfIndex } from './tfidf';
import { dot } from './vectors';

/** Gives up to `count` rows of the pool for a query, by their indices, best first. */
type Ranking = (query: number, count: number) => number[];

export type Retriever = (pool: readonly Pair[], queries: readonly Pair[]) => Promise<Ranking>;

export const atRandom =
  (seed: number): Retriever =>
  (pool, queries) =>
    Promise.resolve((query, count) =>
      new Random(seed, 'examples', fingerprint(queries[query].code) % 2 ** 31)
        .shuffled([...pool.keys()])
        .slice(0, count),
    );

export const byWords: Retriever = (pool, queries) => {
  const index = new TfIdfIndex(pool.map(({ code }) => code));
  return Promise.resolve((query, count) => index.search(queries[query].code, count, Infinity));
};

/** `embed` gives a unit vector for each function's code. */
export const byEmbedding =
  (embed: (codes: string[]) => Promise<Float32Array[]>): Retriever =>
  async (pool, queries) => {
    const candidates = await embed(pool.map(({ code }) => code));
    const vectors = await embed(queries.map(({ code }) => code));
    return (query, count) => {
      const cosines = candidates.map((candidate) => dot(vectors[query], candidate));
      return [...pool.keys()].sort((a, b) => cosines[b] - cosines[a]).slice(0, count);
    };
  };

/** Most of the nearest functions may lie in the query's own file, so the search widens as needed. */
const FIRST_SEARCH = 32;

function firstAllowed(
  ranked: (count: number) => number[],
  isAllowed: (row: number) => boolean,
  count: number,
): number[] {
  for (let searched = FIRST_SEARCH; ; searched *= 8) {
    const found = ranked(searched);
    const allowed = found.values().filter(isAllowed).take(count).toArray();
    if (allowed.length === count || found.length < searched) return allowed;
  }
}

/**
 * Each row's examples, best first. None is from the row's own file, a near copy of it, or from a
 * split that is held out from its own. A row gets fewer than `count` if its project has no more.
 */
export async function chooseExamples(
  rows: readonly Pair[],
  split: SplitName,
  pool: readonly Pair[],
  count: number,
  retriever: Retriever,
): Promise<Pair[][]> {
  const visible = SPLIT_NAMES.slice(0, SPLIT_NAMES.indexOf(split) + 1);
  const pools = Map.groupBy(
    pool.filter((pair) => visible.includes(pair.split ?? 'train')),
    ({ project }) => project,
  );
  const chosen = rows.map((): Pair[] => []);
  for (const [project, indices] of Map.groupBy(rows.keys(), (row) => rows[row].project)) {
    const candidates = pools.get(project);
    if (!candidates) continue;
    const queries = indices.map((row) => rows[row]);
    const ranking = await retriever(candidates, queries);
    queries.forEach(({ path, code }, query) => {
      const shingles = shinglesOf(code);
      const isAllowed = (row: number) =>
        candidates[row].path !== path &&
        jaccard(shingles, shinglesOf(candidates[row].code)) < NEAR_COPY;
      const found = firstAllowed((most) => ranking(query, most), isAllowed, count);
      chosen[indices[query]] = found.map((row) => candidates[row]);
    });
  }
  return chosen;
}
