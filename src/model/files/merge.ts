// Folds an adapter into its base: W + scale * B A, on the base's weights as they were published.
import { buildModel } from '../spec';
import type { SavedModel } from './open';
import { readWhole, type StoredTensor, type TensorFile } from './tensors';

function withUpdate(
  weight: StoredTensor,
  loraA: StoredTensor,
  loraB: StoredTensor,
  scale: number,
): StoredTensor {
  const [rank, inputs] = loraA.shape;
  return {
    shape: weight.shape,
    async read(piece) {
      const values = await weight.read(piece);
      const a = await readWhole(loraA);
      const b = await readWhole(loraB);
      for (let at = 0, row = piece.start / inputs; at < values.length; at += inputs, row++) {
        for (let r = 0; r < rank; r++) {
          const factor = scale * b[row * rank + r];
          for (let c = 0; c < inputs; c++) values[at + c] += factor * a[r * inputs + c];
        }
      }
      return values;
    },
  };
}

/** Each piece is merged as it is read, so the whole model is never in memory. */
export function mergedTensors({ family, architecture, adapter, weights }: SavedModel): TensorFile {
  const merged: TensorFile = new Map();
  for (const name of buildModel({ family, architecture }).parameters.names) {
    const weight = weights.get(name);
    if (!weight) continue;
    const [loraA, loraB] = ['A', 'B'].map((side) =>
      weights.get(name.replace(/weight$/, `lora_${side}.weight`)),
    );
    const adapted = adapter && loraA && loraB && name.endsWith('.weight');
    merged.set(
      name,
      adapted ? withUpdate(weight, loraA, loraB, adapter.alpha / adapter.rank) : weight,
    );
  }
  return merged;
}
