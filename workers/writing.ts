// Writes summaries with trained models, which it keeps loaded.
import './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import type { Source } from '../src/data/source';
import type { Decoding } from '../src/decoding/settings';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { openDevice } from '../src/engine/openDevice';
import { findModel } from '../src/training/findModel';
import { localRows } from '../src/training/stages/data';
import { evaluate } from '../src/writing/evaluate';
import { Writer, type Candidate } from '../src/writing/writer';

const MOST_LOADED = 4;
const writers = new Map<string, Promise<Writer>>();
let hub = new Hub();

function writerOf(name: string): Promise<Writer> {
  const loading = writers.get(name) ?? findModel(name, hub).then((folder) => Writer.open(folder));
  writers.delete(name);
  writers.set(name, loading);
  loading.catch(() => writers.delete(name));
  for (const [oldest, writer] of [...writers].slice(0, -MOST_LOADED)) {
    writers.delete(oldest);
    void writer.then(({ model }) => {
      model.parameters.free();
    });
  }
  return loading;
}

const api = {
  open(backend: BackendChoice, hubUrl: string) {
    hub = new Hub(hubUrl);
    return openDevice(backend);
  },
  evaluate: async (
    model: string,
    source: Source,
    decoding: Partial<Decoding>,
    onProgress: (done: number, total: number) => unknown,
  ) => evaluate(await writerOf(model), await localRows(source), decoding, onProgress),
  async writeAll(
    model: string,
    codes: string[],
    onBatch: (batch: Candidate[]) => unknown,
  ): Promise<void> {
    for await (const batch of (await writerOf(model)).writeAll(codes)) await onBatch(batch);
  },
};

export type WritingWorker = typeof api;
expose(api);
