// CodeXGLUE's smoothed sentence BLEU-4, 0 to 100. Published results on this task use it, and it
// runs about five times as high as SacreBLEU on the same outputs.
import { clippedMatches, gramCount, ORDERS } from './ngrams';

/** What CodeXGLUE's evaluator adds to keep logarithms finite: the smallest normal double. */
const TINY = 2 ** -1022;

const tokenize = (text: string) =>
  text.toLowerCase().match(/[\p{L}\p{N}]+|\P{White_Space}/gu) ?? [];

export function smoothedBleu(prediction: string, reference: string): number {
  const a = tokenize(prediction);
  const b = tokenize(reference);
  const matches = clippedMatches(a, b);
  let logScore = Math.min(0, 1 - (b.length + 1) / (a.length + 1));
  for (const order of ORDERS) {
    const added = order === 1 ? TINY : 1;
    logScore +=
      (Math.log(matches[order - 1] + added) - Math.log(gramCount(a.length, order) + added)) / 4;
  }
  return 100 * Math.exp(logScore);
}
