// BERTScore F1 with no weighting or rescaling: each token takes its best cosine on the other side.
// It credits paraphrase, but its range is narrow and depends on the scorer, which is always named.
import type { Codec } from '../data/tokenizer/codec';
import { dot, unitRows } from '../data/vectors';
import { download, scoped } from '../engine/matrix';
import { Pass } from '../engine/pass';
import type { Encoder } from '../model/model';
import { pack } from '../model/packing';
import { mean } from './scores';

/** The start and end tokens can be matched to, but are not scored themselves. */
function coverage(tokens: Float32Array[], others: Float32Array[]): number {
  return mean(
    tokens.slice(1, -1).map((token) => Math.max(...others.map((other) => dot(token, other)))),
  );
}

/** Scores several predictions against each reference. `scorer` ends at the layer to be compared. */
export async function bertScores(
  scorer: Encoder,
  codec: Codec,
  longest: number,
  rows: readonly { reference: string; predictions: string[] }[],
): Promise<number[][]> {
  const { width } = scorer.architecture;
  const texts = [
    ...new Set(rows.flatMap(({ reference, predictions }) => [reference, ...predictions])),
  ];
  const packed = pack(
    texts.map((text) => [
      ...codec.prefix,
      ...codec.encode(text.trim() && ` ${text.trim()}`, longest - 2),
      ...codec.suffix,
    ]),
  );
  const all = unitRows(
    await scoped(() => download(scorer.hiddenStates(new Pass(), packed))),
    width,
  );
  const vectors = new Map(
    packed.spans.map(({ start, length }, index) => [
      texts[index],
      all.slice(start, start + length),
    ]),
  );
  return rows.map(({ reference, predictions }) =>
    predictions.map((prediction) => {
      const [a = [], b = []] = [vectors.get(prediction), vectors.get(reference)];
      if (a.length <= 2 || b.length <= 2) return 0;
      const precision = coverage(a, b);
      const recall = coverage(b, a);
      return (2 * precision * recall) / (precision + recall);
    }),
  );
}
