// How much arithmetic a model's passes take, in floating-point operations for one example.
import type { Architecture } from '../model/architecture';
import type { Phase } from './experiment/schema';

/** Mean lengths, in tokens. */
export type Shape = Record<'source' | 'target', number>;

export function encoderWork(
  { width, feedForward, encoderLayers }: Architecture,
  tokens: number,
): number {
  return encoderLayers * 2 * tokens * width * (4 * width + 2 * feedForward + 2 * tokens);
}

function decoderWork(
  { width, feedForward, decoderLayers, vocabulary }: Architecture,
  { source, target }: Shape,
  beams = 1,
): number {
  const layer =
    beams * target * (6 * width + 2 * feedForward + target + 2 * source) + 2 * source * width;
  return 2 * width * (decoderLayers * layer + beams * target * (width + vocabulary));
}

/** A backward pass costs twice the forward one, in the layers that it reaches. */
export function trainingWork(
  model: Architecture,
  shape: Shape,
  { unfreezeTopLayers: top }: Pick<Phase, 'unfreezeTopLayers'>,
): number {
  const learning = top === 'all' ? 1 : Math.min(1, top / model.encoderLayers);
  return (1 + 2 * learning) * encoderWork(model, shape.source) + 3 * decoderWork(model, shape);
}

export function decodingWork(model: Architecture, shape: Shape, beams: number): number {
  return encoderWork(model, shape.source) + decoderWork(model, shape, beams);
}
