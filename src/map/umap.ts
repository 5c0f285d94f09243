// A UMAP layout, from neighbours that the lab's own index finds.
import { UMAP } from 'umap-js';
import { VectorIndex } from '../data/nearestVectors';
import { Random } from '../engine/random';

const NEIGHBOURS = 15;
const EPOCHS = 200;

export function umap(
  vectors: readonly Float32Array[],
  onProgress: (share: number) => void,
): Float32Array {
  const index = new VectorIndex(vectors);
  const random = new Random('umap');
  const nNeighbors = Math.min(NEIGHBOURS, vectors.length - 1);
  const neighbours = vectors.map((_, row) => [row, ...index.search(row, nNeighbors - 1)]);
  const layout = new UMAP({ nNeighbors, nEpochs: EPOCHS, random: () => random.uniform() });
  layout.setPrecomputedKNN(
    neighbours,
    neighbours.map((rows, row) =>
      rows.map((other) => (other === row ? 0 : Math.max(0, 1 - index.similarity(row, other)))),
    ),
  );
  // With the neighbours given, only the number of rows is read.
  layout.initializeFit(vectors.map(() => []));
  while (layout.step() < EPOCHS) onProgress(1 / EPOCHS);
  return Float32Array.from(layout.getEmbedding().flat());
}
