// RoBERTa's encoder and decoder on a peer's stock operations, with padded batches.
// Hidden states are `[batch * length, width]`, and linear weights `[inputs, outputs]`.
import type { Architecture } from '../../model/architecture';
import type { Library, Named } from './library';

export type KeysValues<T> = [T, T];

export class PlainModel<T> {
  constructor(
    private readonly ops: Library<T>,
    private readonly model: Architecture,
    private readonly weights: Named<T>,
  ) {}

  encode({ sourceIds, sourcePositions, sourceBias }: Named<T>): T {
    let x = this.embed('encoder', sourceIds, sourcePositions);
    for (let layer = 0; layer < this.model.encoderLayers; layer++) {
      const at = `encoder.encoder.layer.${layer}`;
      x = this.feedForward(
        at,
        this.attend(`${at}.attention`, x, this.project(`${at}.attention`, x), sourceBias),
      );
    }
    return x;
  }

  crossKeys(layer: number, memory: T): KeysValues<T> {
    return this.project(`decoder.roberta.encoder.layer.${layer}.crossattention`, memory);
  }

  /** Log-probabilities. `own` may put a layer's new keys and values into a cache. */
  decode(
    { targetIds, targetPositions, targetBias, sourceBias }: Named<T>,
    cross: (layer: number) => KeysValues<T>,
    own = (_: number, fresh: KeysValues<T>) => fresh,
  ): T {
    const { ops, weights } = this;
    let x = this.embed('decoder.roberta', targetIds, targetPositions);
    for (let layer = 0; layer < this.model.decoderLayers; layer++) {
      const at = `decoder.roberta.encoder.layer.${layer}`;
      x = this.attend(
        `${at}.attention`,
        x,
        own(layer, this.project(`${at}.attention`, x)),
        targetBias,
      );
      x = this.feedForward(at, this.attend(`${at}.crossattention`, x, cross(layer), sourceBias));
    }
    const hidden = this.norm(
      'decoder.lm_head.layer_norm',
      ops.gelu(this.linear('decoder.lm_head.dense', x)),
    );
    return ops.logSoftmax(
      ops.add(
        ops.matmul(hidden, weights['decoder.roberta.embeddings.word_embeddings.weight'], true),
        weights['decoder.lm_head.bias'],
      ),
    );
  }

  private linear(name: string, x: T): T {
    return this.ops.linear(x, this.weights[`${name}.weight`], this.weights[`${name}.bias`]);
  }

  private norm(name: string, x: T): T {
    const { ops, weights } = this;
    return ops.add(
      ops.multiply(ops.standardize(x, this.model.epsilon), weights[`${name}.weight`]),
      weights[`${name}.bias`],
    );
  }

  private embed(stack: string, ids: T, positionIds: T): T {
    const { ops } = this;
    const table = (name: string) => this.weights[`${stack}.embeddings.${name}_embeddings.weight`];
    return this.norm(
      `${stack}.embeddings.LayerNorm`,
      ops.add(
        ops.add(ops.take(table('word'), ids), ops.take(table('position'), positionIds)),
        table('token_type'),
      ),
    );
  }

  private project(at: string, x: T): KeysValues<T> {
    return [this.linear(`${at}.self.key`, x), this.linear(`${at}.self.value`, x)];
  }

  /** The batch is the bias's, so the beams of one source share its keys. */
  private attend(at: string, x: T, [k, v]: KeysValues<T>, bias: T): T {
    const { ops } = this;
    const { heads, width } = this.model;
    const split = (matrix: T) =>
      ops.reshape(matrix, [ops.shape(bias)[0], -1, heads, width / heads]);
    return this.close(
      at,
      ops.reshape(
        ops.attention(split(this.linear(`${at}.self.query`, x)), split(k), split(v), bias),
        [-1, width],
      ),
      x,
    );
  }

  private feedForward(at: string, x: T): T {
    return this.close(at, this.ops.gelu(this.linear(`${at}.intermediate.dense`, x)), x);
  }

  private close(at: string, x: T, residual: T): T {
    return this.norm(
      `${at}.output.LayerNorm`,
      this.ops.add(this.linear(`${at}.output.dense`, x), residual),
    );
  }
}
