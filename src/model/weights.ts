// Where a model's values come from: a checkpoint, a pretrained file or an adapter, read by name.
import type { Parameters } from '../engine/parameters';
import { piecesOf, type StoredTensor } from './files/tensors';

export interface Weights {
  get(name: string): StoredTensor | undefined;
}

/** Each tensor from the first of the sources that has it. */
export const firstOf = (...sources: (Weights | undefined)[]): Weights => ({
  get: (name) => sources.map((weights) => weights?.get(name)).find(Boolean),
});

export function checkShape(name: string, { shape }: StoredTensor, needed: number[]): void {
  if (shape.join() !== needed.join())
    throw new Error(
      `${name} is ${shape.join(' by ')}, where the model needs ${needed.join(' by ')}`,
    );
}

function allFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}

/**
 * Fills every parameter that is not on the device yet. With a seed, those that can train and are
 * missing start at random; otherwise a missing tensor is an error.
 */
export async function loadWeights(
  parameters: Parameters,
  weights: Weights,
  seed?: number,
): Promise<void> {
  const unfrozen = new Set(parameters.unfrozen.flatMap(({ names }) => names));
  for (const name of parameters.names.filter((one) => !parameters.isLoaded(one))) {
    const tensor = weights.get(name);
    if (!tensor) {
      if (seed === undefined || !unfrozen.has(name)) throw new Error(`The weights lack ${name}.`);
      parameters.initialize(seed, [name]);
      continue;
    }
    checkShape(name, tensor, parameters.shapeOf(name));
    for (const piece of piecesOf(tensor)) {
      const values = await tensor.read(piece);
      if (!allFinite(values))
        throw new Error(`The weights are damaged: ${name} holds values that are not finite.`);
      parameters.write(name, values, piece.start);
    }
  }
}
