// Which of the source's tokens a model looked at while it wrote each token of a summary.
import { dot } from '../data/vectors';
import { download, scoped } from '../engine/matrix';
import { Pass } from '../engine/pass';
import type { EncoderDecoder, Example } from '../model/encoderDecoder';

function softmax(scores: number[]): number[] {
  const highest = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - highest));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** `[target][source]`: the copy head's weights, or else the mean of the last layer's cross-attention heads. */
export async function attentionOf(model: EncoderDecoder, example: Example): Promise<number[][]> {
  const { width, heads } = model.architecture;
  const source = [...example.source.keys()];
  const target = [...example.target.keys()];
  const [first, keys] = await scoped((): Promise<[Float32Array, Float32Array?]> => {
    let reading: Promise<Float32Array>[] = [];
    const { copy } = model.teacherForce(new Pass(), [example], undefined, (layer, ...matrices) => {
      if (layer === model.architecture.decoderLayers - 1) reading = matrices.map(download);
    });
    return copy ? Promise.all([download(copy.scores)]) : Promise.all([reading[0], reading[1]]);
  });
  if (!keys) return target.map((i) => softmax(source.map((j) => first[i * source.length + j])));
  const size = width / heads;
  return target.map((i) => {
    const ofHeads = Array.from({ length: heads }, (_, head) => {
      const part = (values: Float32Array, start: number) =>
        values.subarray(start + head * size, start + (head + 1) * size);
      return softmax(
        source.map((j) => dot(part(first, i * width), part(keys, 2 * j * width)) / Math.sqrt(size)),
      );
    });
    return source.map((j) => ofHeads.reduce((sum, weights) => sum + weights[j], 0) / heads);
  });
}
