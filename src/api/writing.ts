// What the lab does with a model that writes. A worker exposes it to the page, and the command line calls it.
import type { Row } from '../data/rows';
import type { Decoding } from '../decoding/settings';
import type { Bits } from '../model/declarations';
import type { ModelFiles } from '../model/files/open';
import { ModelLoader } from '../model/loader';

import { Control, Stopped } from '../training/control';
import type { Draft } from '../writing/drafting';
import { evaluate, type EvaluationOptions } from '../writing/evaluate';
import { explain, type Explanation } from '../writing/explain';
import type { Gap } from '../writing/gaps';
import { Writer, type DraftOptions } from '../writing/writer';

const MOST_LOADED = 4;

/** A device must be open. The models that were used last are kept on it. */
export class Writing {
  private readonly writers = new Map<string, Promise<Writer>>();
  private readonly control = new Control();
  private readonly loader: ModelLoader;
  private newestTicket = 0;

  constructor(
    private readonly findModel: (name: string) => Promise<ModelFiles>,
    bits?: Bits,
  ) {
    this.loader = new ModelLoader(bits);
  }

  writerOf(name: string): Promise<Writer> {
    const { writers, loader } = this;
    const loading =
      writers.get(name) ?? this.findModel(name).then((found) => Writer.open(found, loader));
    writers.delete(name);
    writers.set(name, loading);
    loading.catch(() => writers.delete(name));
    for (const [oldest, writer] of [...writers].slice(0, -MOST_LOADED)) {
      writers.delete(oldest);
      void writer.then(({ model }) => {
        loader.unload(model);
      });
    }
    return loading;
  }

  /** Resolves to undefined if a request with a later ticket has overtaken it. */
  async explain(
    ticket: number,
    model: string,
    text: string,
    decoding: Partial<Decoding>,
    showSoFar?: (docstring: string) => unknown,
  ): Promise<Explanation | undefined> {
    this.newestTicket = Math.max(this.newestTicket, ticket);
    const checkStale = async () => {
      await this.control.check();
      if (ticket < this.newestTicket) throw new Stopped();
    };
    return explain(await this.writerOf(model), text, decoding, checkStale, showSoFar).catch(
      (error: unknown) => {
        if (error instanceof Stopped) return undefined;
        throw error;
      },
    );
  }

  async evaluate(
    model: string,
    rows: readonly Row[],
    options: EvaluationOptions,
    onProgress: (done: number, total: number) => unknown,
  ): ReturnType<typeof evaluate> {
    return evaluate(await this.writerOf(model), rows, options, onProgress);
  }

  /** See `Writer.draftAll`. */
  async draftAll(
    model: string,
    gaps: readonly Gap[],
    options: DraftOptions,
    onBatch: (batch: Draft[]) => unknown,
    watch?: (index: number, draft: Draft) => void,
  ): Promise<void> {
    const writer = await this.writerOf(model);
    for await (const batch of writer.draftAll(gaps, options, watch)) await onBatch(batch);
  }
}
