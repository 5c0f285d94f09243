// The copy head's scores: how well each output position matches each token of its own source.
import { perBackend } from '../../device';
import { allocate, allocateLike, type Matrix } from '../../matrix';
import type { Pass } from '../../pass';
import type { Layout } from '../attention/layout';
import { scoreBackwardCpu, scoreCpu } from './cpu';
import { scoreBackwardGpu, scoreGpu } from './gpu';

const forward = perBackend({ webgpu: scoreGpu, wasm: scoreCpu });
const backward = perBackend({ webgpu: scoreBackwardGpu, wasm: scoreBackwardCpu });

/** Scaled dot products, `[queries, longest source]`. Columns past a source's end are unspecified. */
export function pointerScores(
  { tape }: Pass,
  queries: Matrix,
  keys: Matrix,
  layout: Layout,
): Matrix {
  const args = { queries, keys, layout, scale: 1 / Math.sqrt(queries.columns) };
  const scores = allocate(queries.rows, layout.longestKeys);
  forward(args, scores);
  if (tape && (tape.tracks(queries) || tape.tracks(keys))) {
    tape.record(scores, [queries, keys, layout.keyRanges], (dScores) => {
      const dQueries = allocateLike(queries);
      const dKeys = allocateLike(keys);
      backward(args, { dScores, dQueries, dKeys });
      tape.add(queries, dQueries);
      tape.add(keys, dKeys);
    });
  }
  return scores;
}
