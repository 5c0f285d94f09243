// The arithmetic of a Transformer's layers, in floating-point operations.
import type { Architecture } from './architecture';
import type { Flops, SequenceLengths } from './family';

/** What a layer's cost depends on, beside the architecture. */
export interface LayerSizes {
  /** `heads * headDim`, and the same for keys. */
  queryWidth: number;
  keyWidth: number;
  gated: boolean;
}

/** One token through one layer, attending to `keys` others. */
export function layerFlops(
  { width, feedForward }: Architecture,
  { queryWidth, keyWidth, gated }: LayerSizes,
  keys: number,
): number {
  const projections = width * (2 * queryWidth + 2 * keyWidth + (gated ? 3 : 2) * feedForward);
  return 2 * (projections + 2 * keys * queryWidth);
}

export function encoderDecoderFlops(
  model: Architecture,
  sizes: LayerSizes,
  { source, target }: SequenceLengths,
  beams: number,
): Flops {
  const { width, vocabulary, encoderLayers, decoderLayers } = model;
  const encoder = encoderLayers * source * layerFlops(model, sizes, source);
  const written = beams * target;
  const crossAttention = 4 * sizes.queryWidth * (written * (width + source) + source * width);
  const layer = written * layerFlops(model, sizes, target / 2) + crossAttention;
  return {
    lower: encoder,
    lowerLayers: encoderLayers,
    upper: decoderLayers * layer + 2 * written * width * vocabulary,
    pooling: encoder,
  };
}
