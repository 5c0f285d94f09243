// How much arithmetic a model's passes take, in floating-point operations for one example.
import type { SequenceLengths } from '../model/family';
import type { ModelSpec } from '../model/spec';
import type { Phase, TrainingSettings } from './experiment/schema';

export function countSteps(rows: number, { epochs, batchSize }: TrainingSettings): number {
  return Math.ceil(epochs * Math.ceil(rows / batchSize));
}

/** A backward pass costs twice the forward one, or once if the base needs no gradients of its own. */
const backwardCost = ({ adapter }: ModelSpec) => (adapter ? 1 : 2);

export function decodingWork(
  { family, architecture }: ModelSpec,
  lengths: SequenceLengths,
  beams: number,
): number {
  const { lower, upper } = family.flops(architecture, lengths, beams);
  return lower + upper;
}

export function poolingWork({ family, architecture }: ModelSpec, tokens: number): number {
  return family.flops(architecture, { source: tokens, target: 0 }, 1).pooling;
}

export const contrastiveWork = (spec: ModelSpec, tokens: number): number =>
  (1 + backwardCost(spec)) * poolingWork(spec, tokens);

/** The backward pass stops at the lowest layer that trains. */
export function trainingWork(
  spec: ModelSpec,
  lengths: SequenceLengths,
  { unfreezeTopLayers: top }: Pick<Phase, 'unfreezeTopLayers'>,
): number {
  const { lower, lowerLayers, upper } = spec.family.flops(spec.architecture, lengths, 1);
  const reached = top === 'all' ? 1 : Math.min(1, top / Math.max(1, lowerLayers));
  return lower + upper + backwardCost(spec) * (reached * lower + upper);
}
