// The likeliest next tokens of each beam, so that only a few numbers leave the device.
import { perBackend } from '../../device';
import { allocate, upload, type Matrix } from '../../matrix';
import type { Copy } from '../pointer/types';
import { selectCpu } from './cpu';
import { selectGpu } from './gpu';

const select = perBackend({ webgpu: selectGpu, wasm: selectCpu });

export interface TopKOptions {
  k: number;
  repetitionPenalty: number;
  /** The tokens that end an output, in rising order. */
  endIds: readonly number[];
  /** The column of the history that receives the best token that goes on. */
  bestColumn: number;
}

/**
 * Returns `[beams, 4 * k]`: pairs of a log-probability and a token id, for the `k` best tokens that
 * go on and then the `k` best that end, with ties going to the lower id. A place that no token fills
 * scores under -1e29. As in Transformers, the penalty multiplies the log-probability once for each
 * distinct token in the history. The logits and `copy` are overwritten.
 */
export function topK(
  logits: Matrix,
  copy: Copy | undefined,
  history: Matrix,
  { k, repetitionPenalty, endIds, bestColumn }: TopKOptions,
): Matrix {
  const out = allocate(logits.rows, 4 * k);
  select({
    logits,
    copy,
    history,
    bestColumn,
    repetitionPenalty,
    endIds: upload(Int32Array.from(endIds)),
    out,
  });
  return out;
}
