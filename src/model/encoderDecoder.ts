// The whole model: code in, summary out.
import { upload, type Matrix } from '../engine/matrix';
import { attentionLayout, pairSpans } from '../engine/ops/attention/layout';
import { crossEntropy } from '../engine/ops/crossEntropy';
import { Parameters } from '../engine/parameters';
import type { Pass } from '../engine/pass';
import { START, type Architecture } from './architecture';
import { Decoder, type Context } from './decoder';
import { Encoder } from './encoder';
import { pack, type Tokens } from './packing';

export interface Example {
  source: Tokens;
  /** Ends with the end token. The decoder reads the start token and all of it but that. */
  target: Tokens;
}

export class EncoderDecoder {
  readonly parameters = new Parameters();
  readonly encoder: Encoder;
  readonly decoder: Decoder;

  constructor(readonly architecture: Architecture) {
    this.encoder = new Encoder(architecture, this.parameters);
    const sharedWords = architecture.sharedEmbeddings ? this.encoder.input.words : undefined;
    this.decoder = new Decoder(architecture, this.parameters, sharedWords);
  }

  /** The decoder's output at every target token, given the true tokens before it. */
  teacherForce(
    pass: Pass,
    examples: readonly Example[],
    encoded?: Matrix,
    observe?: Context['observe'],
  ): ReturnType<Decoder['decode']> {
    const source = pack(examples.map(({ source }) => source));
    const shifted = pack(examples.map(({ target }) => [START, ...target.slice(0, -1)]));
    const memory = encoded ?? this.encoder.encode(pass, source);
    return this.decoder.decode(pass, shifted, {
      memory,
      sourceIds: upload(source.ids),
      selfLayout: attentionLayout(pairSpans(shifted.spans), true),
      crossLayout: attentionLayout(pairSpans(shifted.spans, source.spans)),
      observe,
      selfKeys: (_, projected) => projected,
      crossKeys: (layer) => this.decoder.projectMemory(pass, layer, memory),
    });
  }

  /** Each target token's loss, `[tokens, 1]`. A tape gets the gradient of their sum times `scale`. */
  losses(pass: Pass, examples: readonly Example[], scale = 1, encoded?: Matrix): Matrix {
    const { hidden, copy } = this.teacherForce(pass, examples, encoded);
    const labels = pack(examples.map(({ target }) => target)).ids;
    return crossEntropy(pass, hidden, this.decoder.projection, labels, { copy, scale });
  }

  /** Freezes the encoder but for its top layers. A shared embedding table counts as the encoder's. */
  unfreezeTopLayers(count: number | 'all'): void {
    for (const parameter of this.parameters.all) {
      const [name] = parameter.names;
      const layer = Number(/^encoder\.encoder\.layer\.(\d+)/.exec(name)?.[1] ?? -Infinity);
      parameter.trainable =
        count === 'all' ||
        name.startsWith('decoder.') ||
        layer >= this.architecture.encoderLayers - count;
    }
  }
}
