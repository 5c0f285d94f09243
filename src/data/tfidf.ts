// Finds similar texts by TF-IDF cosine, through an inverted index: never by comparing all pairs.
import { identifierWords } from './text';

type Vector = Map<number, number>;

/** A query stops gathering candidates after this many postings, so its cost is bounded. */
const POSTINGS_PER_QUERY = 1000;
/** The candidates that are scored in full, for each result wanted. */
const SHORTLIST = 3;

function cosine(a: Vector, b: Vector): number {
  let sum = 0;
  for (const [term, weight] of a) sum += weight * (b.get(term) ?? 0);
  return sum;
}

export class TfIdfIndex {
  private readonly terms = new Map<string, number>();
  private readonly postings: { rows: number[]; weights: number[] }[] = [];
  private readonly vectors: Vector[];
  private readonly partial: Float32Array;

  constructor(private readonly texts: readonly string[]) {
    this.partial = new Float32Array(texts.length);
    const words = texts.map(identifierWords);
    words.forEach((ofRow, row) => {
      for (const word of new Set(ofRow)) {
        const term = this.terms.get(word) ?? this.postings.push({ rows: [], weights: [] }) - 1;
        this.terms.set(word, term);
        this.postings[term].rows.push(row);
      }
    });
    this.vectors = words.map((ofRow) => this.vectorOf(ofRow));
    for (const vector of this.vectors)
      for (const [term, weight] of vector) this.postings[term].weights.push(weight);
  }

  similarity(a: number, b: number): number {
    return cosine(this.vectors[a], this.vectors[b]);
  }

  /** The rows most like a text, or like another row, best first. With no limit on `budget`, none is missed. */
  search(query: string | number, count: number, budget = POSTINGS_PER_QUERY): number[] {
    const vector =
      typeof query === 'number' ? this.vectors[query] : this.vectorOf(identifierWords(query));
    const { partial, postings } = this;
    const touched: number[] = [];

    // Rare words come first: they say the most and cost the least.
    for (const [term, weight] of [...vector].sort(
      ([a], [b]) => postings[a].rows.length - postings[b].rows.length,
    )) {
      const { rows, weights } = postings[term];
      for (let i = 0; i < rows.length && budget > 0; i++, budget--) {
        if (partial[rows[i]] === 0) touched.push(rows[i]);
        partial[rows[i]] += weight * weights[i];
      }
    }
    const scores = new Float32Array(touched.length).map((_, i) => partial[touched[i]]).sort();
    const size = SHORTLIST * count + 8;
    const least = scores.at(-size) ?? 0;
    const above = touched.filter((row) => partial[row] > least);
    const shortlist = [...above, ...touched.filter((row) => partial[row] === least)].slice(0, size);
    for (const row of touched) partial[row] = 0;
    return shortlist
      .filter((row) => row !== query)
      .map((row) => ({ row, score: cosine(vector, this.vectors[row]) }))
      .sort((a, b) => b.score - a.score || a.row - b.row)
      .slice(0, count)
      .map(({ row }) => row);
  }

  private vectorOf(words: readonly string[]): Vector {
    const vector: Vector = new Map();
    for (const word of words) {
      const term = this.terms.get(word);
      if (term !== undefined) vector.set(term, (vector.get(term) ?? 0) + 1);
    }
    for (const [term, count] of vector) {
      const rarity = Math.log((1 + this.texts.length) / this.postings[term].rows.length);
      vector.set(term, (1 + Math.log(count)) * rarity);
    }
    const length = Math.sqrt(cosine(vector, vector));
    for (const [term, weight] of vector) vector.set(term, weight / length);
    return vector;
  }
}
