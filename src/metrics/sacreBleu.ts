// Corpus BLEU, 0 to 100, with SacreBLEU's defaults: the thesis's BLEU. It is strict, keeps case,
// and is a function of counts summed over rows, not a mean of row scores.
import { clippedMatches, gramCount, ORDERS, splitAtSpaces } from './ngrams';

/** The tokenizer of mteval-v13a. */
function tokenize(text: string): string[] {
  const plain = text
    .trimEnd()
    .replaceAll('<skipped>', '')
    .replaceAll('-\n', '')
    .replaceAll('\n', ' ')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
  return splitAtSpaces(
    ` ${plain} `
      .replace(/[!-&(-+/:-@[-`{-~]/g, ' $& ')
      .replace(/(\D)([.,])/g, '$1 $2 ')
      .replace(/([.,])(\D)/g, ' $1 $2')
      .replace(/(\d)-/g, '$1 - '),
  );
}

/** Matches of each order, n-grams of each order, and the reference's length. */
export function bleuCounts(prediction: string, reference: string): number[] {
  const a = tokenize(prediction);
  const b = tokenize(reference);
  return [...clippedMatches(a, b), ...ORDERS.map((order) => gramCount(a.length, order)), b.length];
}

export function sacreBleu(sums: ArrayLike<number>): number {
  const length = sums[4];
  const referenceLength = sums[8];
  if (sums[0] === 0 || sums[7] === 0) return 0;
  let logScore = Math.min(0, 1 - referenceLength / length);
  let standIn = 1;
  for (let n = 0; n < 4; n++) logScore += Math.log((sums[n] || (standIn /= 2)) / sums[4 + n]) / 4;
  return 100 * Math.exp(logScore);
}
