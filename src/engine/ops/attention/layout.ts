// Which keys each query of a packed batch may see.
import { upload, type Matrix, type Span } from '../../matrix';

/** One sequence's queries and the keys that they attend to. */
export interface Segment {
  queries: Span;
  keys: Span;
}

export interface Layout {
  segments: readonly Segment[];
  /** Whether a segment's i-th query sees only its first i + 1 keys. */
  causal: boolean;
  /** `[queries, 2]`: the first key that each sees, and one past the last. */
  keyRanges: Matrix;
  longestKeys: number;
}

const end = ({ start, length }: Span) => start + length;
const most = (segments: readonly Segment[], value: (segment: Segment) => number) =>
  segments.reduce((best, segment) => Math.max(best, value(segment)), 0);

export function attentionLayout(segments: readonly Segment[], causal = false): Layout {
  const ranges = new Int32Array(2 * most(segments, ({ queries }) => end(queries)));
  for (const { queries, keys } of segments) {
    for (let i = 0, at = 2 * queries.start; i < queries.length; i++) {
      ranges[at++] = keys.start;
      ranges[at++] = causal ? keys.start + i + 1 : end(keys);
    }
  }
  const longestKeys = most(segments, ({ keys }) => keys.length);
  return { segments, causal, keyRanges: upload(ranges, 2), longestKeys };
}

/** `[keys, 3]`: the first query that sees each, one past the last, and its place in its segment. */
export function queryRanges({ segments, causal }: Layout): Matrix {
  const ranges = new Int32Array(3 * most(segments, ({ keys }) => end(keys)));
  for (const { queries, keys } of segments) {
    for (let j = 0, at = 3 * keys.start; j < keys.length; j++) {
      ranges[at++] = queries.start + (causal ? j : 0);
      ranges[at++] = end(queries);
      ranges[at++] = j;
    }
  }
  return upload(ranges, 3);
}

/** Pairs the i-th span of queries with the i-th span of keys. */
export function pairSpans(queries: readonly Span[], keys: readonly Span[] = queries): Segment[] {
  return queries.map((span, index) => ({ queries: span, keys: keys[index] }));
}
