// Where a model's values come from: a checkpoint, a pretrained file or an archive, read by name.
import type { Parameters } from '../engine/parameters';

export interface Weights {
  has(name: string): boolean;
  read(name: string): Promise<Float32Array>;
}

/**
 * Fills every parameter from the first source that has it, one tensor at a time. With a seed the
 * rest start at random; without one, a missing tensor is an error.
 */
export async function loadWeights(
  parameters: Parameters,
  sources: readonly Weights[],
  seed?: number,
): Promise<void> {
  for (const name of parameters.names) {
    const source = sources.find((weights) => weights.has(name));
    if (source) parameters.write(name, await source.read(name));
    else if (seed !== undefined) parameters.initialize(seed, [name]);
    else throw new Error(`The weights lack ${name}.`);
  }
}
