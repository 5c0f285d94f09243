// The steps that the encoder and the decoder are both made of. Matrices are `[tokens, width]`.
import type { Matrix } from '../engine/matrix';
import { dropout } from '../engine/ops/dropout';
import { embed } from '../engine/ops/embedding';
import { linear } from '../engine/ops/linear';
import { addNorm } from '../engine/ops/norm';
import type { Pass } from '../engine/pass';
import type { Architecture } from './architecture';
import type { Packed } from './packing';
import type { Input, Layer, Output } from './stack';

/** What the next sublayer reads, and what its result is added to. They differ only in pre-norm. */
export type Stream = Record<'hidden' | 'residual', Matrix>;

export function openStream(
  pass: Pass,
  model: Architecture,
  input: Input,
  tokens: Omit<Packed, 'spans'>,
): Stream {
  return pass.layer([], () => {
    const embedded = embed(pass, tokens.ids, tokens.positionIds, input);
    if (model.preNorm) {
      const { sum, normed } = addNorm(pass, embedded, input.norm, { dropout: model.dropout });
      return { hidden: normed, residual: sum };
    }
    const hidden = dropout(pass, addNorm(pass, embedded, input.norm).normed, model.dropout);
    return { hidden, residual: hidden };
  });
}

export function addToStream(
  pass: Pass,
  model: Architecture,
  { residual }: Stream,
  x: Matrix,
  output: Output,
): Stream {
  const projected = linear(pass, x, output.dense);
  const { sum, normed } = addNorm(pass, projected, output.norm, {
    residual,
    dropout: model.dropout,
  });
  return { hidden: normed, residual: model.preNorm ? sum : normed };
}

export function feedForward(pass: Pass, model: Architecture, stream: Stream, layer: Layer): Stream {
  const { expand, output } = layer.feedForward;
  return addToStream(pass, model, stream, linear(pass, stream.hidden, expand, 'gelu'), output);
}
