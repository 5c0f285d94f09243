// Writes docstrings with trained models, which it keeps loaded.
import './setup';
import { expose } from 'comlink';
import { Writing } from '../src/api/writing';
import { Hub } from '../src/data/hub/client';
import { openChecked } from '../src/doctor/openChecked';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { readLines } from '../src/storage/files';
import { findModel } from '../src/training/findModel';
import type { Draft } from '../src/writing/drafting';
import type { Gap } from '../src/writing/gaps';
import type { Review } from '../src/writing/review';
import type { DraftOptions } from '../src/writing/writer';

let hub = new Hub();
const writing = new Writing((name) => findModel(name, hub));

const api = {
  open(backend: BackendChoice, hubUrl: string) {
    hub = new Hub(hubUrl);
    return openChecked(backend);
  },
  explain: writing.explain.bind(writing),
  draftAll: (
    review: Review,
    gaps: Gap[],
    options: DraftOptions,
    onBatch: (batch: Draft[]) => unknown,
    watch: (index: number, draft: Draft) => void,
  ) =>
    writing.draftAll(
      review.model,
      gaps,
      () => readLines(review, 'sources'),
      options,
      onBatch,
      watch,
    ),
};

export type WritingWorker = typeof api;
expose(api);
