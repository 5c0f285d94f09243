// Which keys each query of a packed batch may see.
import { reshape, upload, type Matrix, type Span } from '../../matrix';

/** One sequence's queries and the keys that they attend to. */
export interface Segment {
  queries: Span;
  keys: Span;
}

/** Its matrices are parts of one tensor, so whoever keeps `keyRanges` keeps them all. */
export interface Layout {
  segments: readonly Segment[];
  /** Whether a segment's queries are its last keys too, and see only themselves and those before. */
  causal: boolean;
  /** `[queries, 2]`: the first key that each sees, and one past the last. */
  keyRanges: Matrix;
  /**
   * `[tiles, 5]`, for the GPU: runs of `TILE` queries, and of keys. Each has its first's index in its
   * segment, and then the start and the length of that segment's queries and of its keys.
   */
  tiles: Record<keyof Segment, Matrix>;
  longestQueries: number;
  longestKeys: number;
}

export const TILE = 32;
const TILE_FIELDS = 5;

const end = ({ start, length }: Span) => start + length;
const most = (segments: readonly Segment[], value: (segment: Segment) => number) =>
  segments.reduce((best, segment) => Math.max(best, value(segment)), 0);

function tilesOf(segments: readonly Segment[], side: keyof Segment): number[] {
  const table: number[] = [];
  for (const segment of segments) {
    const { queries, keys } = segment;
    for (let first = 0; first < segment[side].length; first += TILE)
      table.push(first, queries.start, queries.length, keys.start, keys.length);
  }
  return table;
}

export function attentionLayout(segments: readonly Segment[], causal = false): Layout {
  const tokens = most(segments, ({ queries }) => end(queries));
  const queryTiles = tilesOf(segments, 'queries');
  const keyTiles = tilesOf(segments, 'keys');
  const queryTilesAt = 2 * tokens;
  const keyTilesAt = queryTilesAt + queryTiles.length;
  const values = new Int32Array(keyTilesAt + keyTiles.length);
  for (const { queries, keys } of segments) {
    for (let i = 0, at = 2 * queries.start; i < queries.length; i++) {
      values[at++] = keys.start;
      values[at++] = causal ? end(keys) - queries.length + i + 1 : end(keys);
    }
  }
  values.set(queryTiles, queryTilesAt);
  values.set(keyTiles, keyTilesAt);
  const all = upload(values);
  return {
    segments,
    causal,
    keyRanges: reshape(all, tokens, 2),
    tiles: {
      queries: reshape(all, queryTiles.length / TILE_FIELDS, TILE_FIELDS, queryTilesAt),
      keys: reshape(all, keyTiles.length / TILE_FIELDS, TILE_FIELDS, keyTilesAt),
    },
    longestQueries: most(segments, ({ queries }) => queries.length),
    longestKeys: most(segments, ({ keys }) => keys.length),
  };
}

/** `[keys, 3]`, where no mask applies: the first query that sees each, one past the last, and its index in its segment. */
export function queryRanges({ segments }: Layout): Matrix {
  const ranges = new Int32Array(3 * most(segments, ({ keys }) => end(keys)));
  for (const { queries, keys } of segments) {
    for (let j = 0, at = 3 * keys.start; j < keys.length; j++) {
      ranges[at++] = queries.start;
      ranges[at++] = end(queries);
      ranges[at++] = j;
    }
  }
  return upload(ranges, 3);
}

/** Pairs the i-th span of queries with the i-th span of keys. */
export function pairSpans(queries: readonly Span[], keys = queries): Segment[] {
  return queries.map((span, index) => ({ queries: span, keys: keys[index] }));
}
