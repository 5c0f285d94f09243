// What the lab does with a model that writes. A worker exposes it to the page, and the command line calls it.
import type { Row } from '../data/rows';
import type { Decoding } from '../decoding/settings';
import type { Bits } from '../model/declarations';
import type { ModelFiles } from '../model/files/open';
import { ModelLoader } from '../model/loader';

import type { Subject } from '../python/functions';
import { Control, Stopped } from '../training/control';
import type { Draft } from '../writing/drafting';
import { evaluate, type EvaluationOptions } from '../writing/evaluate';
import { documentedAmong, ExampleFinder, type Documented, type Located } from '../writing/examples';
import { explain, type Explanation } from '../writing/explain';
import type { Gap } from '../writing/gaps';
import type { SourceFile } from '../writing/review';
import { Writer, type DraftOptions } from '../writing/writer';

const MOST_LOADED = 4;

/** A device must be open. The models that were used last are kept on it. */
export class Writing {
  private readonly writers = new Map<string, Promise<Writer>>();
  private readonly control = new Control();
  private readonly loader: ModelLoader;
  private readonly examples: ExampleFinder;
  private newestTicket = 0;

  constructor(
    private readonly findModel: (name: string) => Promise<ModelFiles>,
    bits?: Bits,
  ) {
    this.loader = new ModelLoader(bits);
    // The encoder is small, and keeps its own bits.
    this.examples = new ExampleFinder(new ModelLoader());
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

  /** `pool` is asked for only if the model reads examples. */
  async withExamples<One extends Subject>(
    model: string,
    subjects: readonly One[],
    placeOf: (subject: One) => Located,
    pool: () => Promise<Documented[]> | Documented[],
  ): Promise<One[]> {
    const { examples } = (await this.writerOf(model)).preprocessing;
    if (!examples) return [...subjects];
    return this.examples.attach(subjects, placeOf, await pool(), examples.count);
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
    return evaluate(await this.writerOf(model), rows, options, onProgress, (pairs, pool) =>
      this.withExamples(
        model,
        pairs,
        (pair) => pair,
        () => pool,
      ),
    );
  }

  /** See `Writer.draftAll`. `files` are the rest of the gaps' project. */
  async draftAll(
    model: string,
    gaps: readonly Gap[],
    files: () => Promise<SourceFile[]>,
    options: DraftOptions,
    onBatch: (batch: Draft[]) => unknown,
    watch?: (index: number, draft: Draft) => void,
  ): Promise<void> {
    const writer = await this.writerOf(model);
    const pool = async () =>
      (await files()).flatMap(({ path, definitions }) =>
        documentedAmong({ project: '', path }, definitions),
      );
    const shown = await this.withExamples(model, gaps, ({ path }) => ({ project: '', path }), pool);
    for await (const batch of writer.draftAll(shown, options, watch)) await onBatch(batch);
  }
}
