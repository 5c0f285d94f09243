// Finds each anchor's hardest negative in the whole corpus, as ANCE does: https://arxiv.org/abs/2007.00808
import { stackRows } from '../../data/vectors';
import { allocate, disown, download, scoped, spansOf, upload } from '../../engine/matrix';
import { matmul } from '../../engine/ops/matmul';
import { topK } from '../../engine/ops/topK';
import type { Encoder } from '../../model/model';
import { embedAll, type Between } from '../embedding';
import type { PairSet } from './contrastive';

/** The nearest few are looked through, as some are too close in meaning to be negatives. */
const CANDIDATES = 8;
const COSINES_AT_ONCE = 2 ** 23;

/** For each of the first `size` pairs, the pair whose positive lies nearest to its anchor, or -1. */
export async function mineNegatives(
  encoder: Encoder,
  set: PairSet,
  size: number,
  between: Between,
): Promise<number[]> {
  const { width } = encoder.architecture;
  const embed = (side: 'anchor' | 'positive') =>
    embedAll(
      encoder,
      set.pairs.slice(0, size).map((pair) => pair[side]),
      between,
    );
  const anchors = await embed('anchor');
  // Decoding's top-k sets end tokens apart, and a spare row stands for those.
  const positives = upload(
    stackRows([...(await embed('positive')), new Float32Array(width)]),
    width,
  );
  const k = Math.min(CANDIDATES, size);
  const mined: number[] = [];
  try {
    for (const { start, length } of spansOf(size, Math.ceil(COSINES_AT_ONCE / size))) {
      const best = await scoped(() => {
        const cosines = allocate(length, positives.rows);
        const a = upload(stackRows(anchors.slice(start, start + length)), width);
        matmul({ a, b: positives, transposeB: true, out: cosines });
        const history = upload(new Int32Array(length));
        const options = { k, repetitionPenalty: 1, endIds: [size], bestColumn: 0 };
        return download(topK(cosines, undefined, history, options));
      });
      for (let row = 0; row < length; row++) {
        const pair = start + row;
        const nearest = Array.from({ length: k }, (_, rank) => best[4 * k * row + 2 * rank + 1]);
        const isAllowed = (other: number) => other !== pair && set.repels(pair, other, 'positive');
        mined.push(nearest.find(isAllowed) ?? -1);
      }
      await between();
    }
  } finally {
    disown(positives);
  }
  return mined;
}
