// Which of the source's tokens a model looked at while it wrote each token of a summary.
import { dot } from '../data/vectors';
import { download, scoped, sliceRows } from '../engine/matrix';
import type { AttentionShape } from '../engine/ops/attention/types';
import { copyOf } from '../engine/ops/reshape';
import { Pass } from '../engine/pass';
import type { AttentionObserver, Example, Model } from '../model/model';

interface Observed {
  q: Float32Array;
  k: Float32Array;
  shape: AttentionShape;
}

/** Heads with nothing to look for rest on the first token, so it is given no weight. */
function softmaxPastFirst(scores: number[]): number[] {
  const highest = Math.max(...scores.slice(1));
  const weights = scores.map((score, j) => (j === 0 ? 0 : Math.exp(score - highest)));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

function headWeights({ q, k, shape }: Observed, i: number, source: number[]): number[][] {
  const { heads, kvHeads, headDim, scale } = shape;
  const vector = (values: Float32Array, index: number) =>
    values.subarray(index * headDim, (index + 1) * headDim);
  return Array.from({ length: heads }, (_, head) => {
    const query = vector(q, i * heads + head);
    const kvHead = Math.floor((head * kvHeads) / heads);
    return softmaxPastFirst(source.map((j) => dot(query, vector(k, j * kvHeads + kvHead)) * scale));
  });
}

/** `[target][source]`: the copy head's weights, or else the mean of the heads that the model shows. */
export async function attentionOf(model: Model, example: Example): Promise<number[][]> {
  const source = [...example.source.keys()];
  const target = [...example.target.keys()];
  const observed: Promise<Observed>[] = [];
  const observe: AttentionObserver = (q, k, shape) => {
    const queries = sliceRows(q, { start: q.rows - target.length, length: target.length });
    const reads = Promise.all([download(copyOf(queries)), download(copyOf(k))]);
    observed.push(reads.then((values) => ({ q: values[0], k: values[1], shape })));
  };
  const copyScores = await scoped(() => {
    const pass = new Pass();
    const { copy } = model.decode(pass, [example], model.encode(pass, [example], observe), observe);
    return copy ? download(copy.scores) : Promise.resolve(undefined);
  });
  const layers = await Promise.all(observed);
  return target.map((i) => {
    if (copyScores) return softmaxPastFirst(source.map((j) => copyScores[i * source.length + j]));
    const ofHeads = layers.flatMap((layer) => headWeights(layer, i, source));
    return source.map(
      (j) => ofHeads.reduce((sum, weights) => sum + weights[j], 0) / ofHeads.length,
    );
  });
}
