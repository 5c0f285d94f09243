// Runs the decoder one token at a time. The source's keys are made once and shared by its beams.
import {
  allocate,
  release,
  retain,
  scoped,
  sliceColumns,
  upload,
  type Matrix,
  type Span,
} from '../engine/matrix';
import { attentionLayout, type Segment } from '../engine/ops/attention/layout';
import { extendCache } from '../engine/ops/cache';
import { matmul } from '../engine/ops/matmul';
import { topTokens } from '../engine/ops/topTokens';
import { Pass } from '../engine/pass';
import { FIRST_POSITION } from '../model/architecture';
import type { EncoderDecoder } from '../model/encoderDecoder';
import { pack, type Tokens } from '../model/packing';
import type { Beam } from './search';

export class CachedDecoder {
  private readonly pass = new Pass();
  private readonly spans: Span[];
  private readonly source: { memory: Matrix; ids: Matrix; keys: Matrix[] };
  private readonly caches: (Matrix | undefined)[] = [];

  constructor(
    private readonly model: EncoderDecoder,
    sources: readonly Tokens[],
  ) {
    const packed = pack(sources);
    this.spans = packed.spans;
    this.source = scoped(() => {
      const memory = model.encoder.encode(this.pass, packed);
      const keys = Array.from({ length: model.architecture.decoderLayers }, (_, layer) =>
        model.decoder.projectMemory(this.pass, layer, memory),
      );
      return { memory, ids: upload(packed.ids), keys };
    });
  }

  /** Takes each source's live beams, all of one length, and returns `topTokens` for them in order. */
  step(beamsOfSources: readonly Beam[][], selection: Parameters<typeof topTokens>[3]): Matrix {
    const beams = beamsOfSources.flat();
    const { length } = beams[0].tokens;
    const { width } = this.model.architecture;
    const { decoder } = this.model;

    const cross: Segment[] = [];
    let start = 0;
    beamsOfSources.forEach(({ length: count }, index) => {
      if (count > 0) cross.push({ queries: { start, length: count }, keys: this.spans[index] });
      start += count;
    });
    const own = beams.map((_, row) => ({
      queries: { start: row, length: 1 },
      keys: { start: row * length, length },
    }));
    const parents = upload(Int32Array.from(beams, ({ parent }) => parent));
    const ids = Int32Array.from(beams, ({ tokens }) => tokens[length - 1]);
    const positionIds = ids.map(() => FIRST_POSITION + length - 1);

    const { hidden, copy } = decoder.decode(
      this.pass,
      { ids, positionIds },
      {
        memory: this.source.memory,
        sourceIds: this.source.ids,
        selfLayout: attentionLayout(own),
        crossLayout: attentionLayout(cross),
        crossKeys: (layer) => this.source.keys[layer],
        selfKeys: (layer, projected) => {
          const past = this.caches[layer];
          const grown = extendCache({
            past,
            parents,
            length,
            latest: sliceColumns(projected, width, 2 * width),
          });
          if (past) release(past);
          return (this.caches[layer] = retain(grown));
        },
      },
    );
    const { weight, bias } = decoder.projection;
    const logits = allocate(beams.length, weight.rows);
    matmul({ a: hidden, b: weight.value, transposeB: true, bias: bias.value, out: logits });
    return topTokens(
      logits,
      copy,
      Int32Array.from(beams.flatMap(({ tokens }) => tokens)),
      selection,
    );
  }

  dispose(): void {
    const { memory, ids, keys } = this.source;
    for (const { tensor } of [memory, ids, ...keys]) tensor.dispose();
    for (const cache of this.caches) if (cache) release(cache);
  }
}
