// Writes docstrings with trained models, which it keeps loaded.
import './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import type { Source } from '../src/data/source';
import type { Decoding } from '../src/decoding/settings';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { openChecked } from '../src/doctor/openChecked';
import type { Bits } from '../src/model/declarations';
import { ModelLoader } from '../src/model/loader';
import type { Subject } from '../src/python/functions';
import { describeDownload } from '../src/storage/modelRecords';
import type { DownloadProgress } from '../src/storage/models';
import { Control, Stopped } from '../src/training/control';
import { findModel } from '../src/training/findModel';
import { localRows } from '../src/training/stages/data';
import type { Draft } from '../src/writing/drafting';
import { evaluate, type EvaluationOptions } from '../src/writing/evaluate';
import { explain, type Explanation } from '../src/writing/explain';
import { Writer, type DraftOptions } from '../src/writing/writer';

const MOST_LOADED = 4;
const writers = new Map<string, Promise<Writer>>();
const control = new Control();
let loader = new ModelLoader();
let hub = new Hub();
let onDownload: DownloadProgress | undefined;
let newest = 0;

function writerOf(name: string): Promise<Writer> {
  const loading =
    writers.get(name) ??
    findModel(name, hub, onDownload).then((found) => Writer.open(found, loader));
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

const api = {
  /** `show` is told of any download that a model needs. */
  open(
    backend: BackendChoice,
    hubUrl: string,
    show?: (doing: string) => Promise<void>,
    bits?: Bits,
  ) {
    loader = new ModelLoader(bits);
    onDownload = show && ((...progress) => show(describeDownload(...progress)));
    hub = new Hub(hubUrl);
    return openChecked(backend);
  },
  /** Resolves to undefined if a request with a later ticket has overtaken it. */
  async explain(
    ticket: number,
    model: string,
    text: string,
    decoding: Partial<Decoding>,
    showSoFar?: (docstring: string) => unknown,
  ): Promise<Explanation | undefined> {
    newest = Math.max(newest, ticket);
    async function checkStale(): Promise<void> {
      await control.check();
      if (ticket < newest) throw new Stopped();
    }
    return explain(await writerOf(model), text, decoding, checkStale, showSoFar).catch(
      (error: unknown) => {
        if (error instanceof Stopped) return undefined;
        throw error;
      },
    );
  },
  evaluate: async (
    model: string,
    source: Source,
    options: EvaluationOptions,
    onProgress: (done: number, total: number) => unknown,
  ) => evaluate(await writerOf(model), await localRows(source), options, onProgress),
  /** See `Writer.draftAll`. */
  async draftAll(
    model: string,
    subjects: Subject[],
    options: DraftOptions,
    onBatch: (batch: Draft[]) => unknown,
    watch?: (index: number, draft: Draft) => void,
  ): Promise<void> {
    const writer = await writerOf(model);
    for await (const batch of writer.draftAll(subjects, options, watch)) await onBatch(batch);
  },
};

export type WritingWorker = typeof api;
expose(api);
