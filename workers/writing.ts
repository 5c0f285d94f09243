// Writes docstrings with trained models, which it keeps loaded.
import './setup';
import { expose } from 'comlink';
import { Writing } from '../src/api/writing';
import { Hub } from '../src/data/hub/client';
import { openChecked } from '../src/doctor/openChecked';
import type { BackendChoice } from '../src/engine/chooseBackend';
import { findModel } from '../src/training/findModel';

let hub = new Hub();
const writing = new Writing((name) => findModel(name, hub));

const api = {
  open(backend: BackendChoice, hubUrl: string) {
    hub = new Hub(hubUrl);
    return openChecked(backend);
  },
  explain: writing.explain.bind(writing),
  draftAll: writing.draftAll.bind(writing),
};

export type WritingWorker = typeof api;
expose(api);
