// Finds, for each function, another that does much the same: the code-code encoder's positives.
import { deriveSeed } from '../engine/random';
import { jaccard } from './duplicates';
import type { Pair } from './pairs';
import { identifierWords } from './text';
import { TfIdfIndex } from './tfidf';

export interface SummaryIndex {
  similarity(a: number, b: number): number;
  search(row: number, count: number): number[];
}

/** Summaries at least this similar are close: they may make a positive, and never a negative. */
export interface Closeness {
  index: SummaryIndex;
  threshold: number;
}

export const byTfIdf = (pairs: readonly Pair[]): Closeness => ({
  index: new TfIdfIndex(pairs.map(({ summary }) => summary)),
  threshold: 0.3,
});

/** The share of words that two functions must have in common: related, but not a copy. */
const LEAST_OVERLAP = 0.1;
const MOST_OVERLAP = 0.8;
const CANDIDATES = 8;

/** Returns a function from a row to its positive, if it has one. Another project's is preferred. */
export function positiveFinder(
  pairs: readonly Pair[],
  { index, threshold }: Closeness,
): (row: number) => number | undefined {
  const wordSets: (Int32Array | undefined)[] = [];
  const wordsOf = (row: number) =>
    (wordSets[row] ??= Int32Array.from(new Set(identifierWords(pairs[row].code)), (word) =>
      deriveSeed(word),
    ).sort());
  return (row) => {
    const suitable = index.search(row, CANDIDATES).filter((other) => {
      if (index.similarity(row, other) < threshold) return false;
      const overlap = jaccard(wordsOf(row), wordsOf(other));
      return overlap >= LEAST_OVERLAP && overlap <= MOST_OVERLAP;
    });
    return suitable.find((other) => pairs[other].project !== pairs[row].project) ?? suitable.at(0);
  };
}
