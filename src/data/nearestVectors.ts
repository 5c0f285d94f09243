// Finds near neighbours among unit vectors with a forest of random cuts, never comparing all pairs.
import { Random } from '../engine/random';
import { dot } from './vectors';

const TREES = 8;
const LEAF_ROWS = 48;

export class VectorIndex {
  /** For each row, the leaf that it fell into in each tree. */
  private readonly leaves: number[][][];

  constructor(private readonly vectors: readonly Float32Array[]) {
    this.leaves = vectors.map(() => []);
    const random = new Random('forest');
    const grow = (rows: number[]): void => {
      if (rows.length <= LEAF_ROWS) {
        for (const row of rows) this.leaves[row].push(rows);
        return;
      }
      const a = vectors[random.pick(rows)];
      const b = vectors[random.pick(rows)];
      const direction = a.map((value, i) => value - b[i]);
      const along = rows
        .map((row) => ({ row, at: dot(vectors[row], direction) }))
        .sort((x, y) => x.at - y.at);
      const sorted = along.map(({ row }) => row);
      grow(sorted.slice(0, rows.length >> 1));
      grow(sorted.slice(rows.length >> 1));
    };
    for (let tree = 0; tree < TREES; tree++) grow([...vectors.keys()]);
  }

  similarity(a: number, b: number): number {
    return dot(this.vectors[a], this.vectors[b]);
  }

  /** The other rows most like this one, best first. */
  search(query: number, count: number): number[] {
    return [...new Set(this.leaves[query].flat())]
      .filter((row) => row !== query)
      .map((row) => ({ row, score: this.similarity(query, row) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count)
      .map(({ row }) => row);
  }
}
