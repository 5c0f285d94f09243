// The likeliest next tokens of each beam, so that only a few numbers leave the device.
import { perBackend } from '../../device';
import { allocate, upload, type Matrix } from '../../matrix';
import type { Copy } from '../pointer/types';
import { selectCpu } from './cpu';
import { selectGpu } from './gpu';

const select = perBackend({ webgpu: selectGpu, wasm: selectCpu });

/**
 * Returns `[beams, 2 * count]`: pairs of a log-probability and a token id, best first, with ties
 * going to the lower id. As in Transformers, the penalty multiplies the log-probability once for
 * each distinct token in the history. The logits and `copy` are overwritten.
 */
export function topTokens(
  logits: Matrix,
  copy: Copy | undefined,
  history: Int32Array,
  { count, repetitionPenalty }: { count: number; repetitionPenalty: number },
): Matrix {
  const out = allocate(logits.rows, 2 * count);
  select({
    logits,
    copy,
    history: upload(history, history.length / logits.rows),
    repetitionPenalty,
    out,
  });
  return out;
}
