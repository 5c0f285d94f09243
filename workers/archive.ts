// Brings runs and models into the browser's storage, and takes them out.
import { nodesOf, type Picked } from './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import type { Decoding } from '../src/decoding/settings';
import { findModel } from '../src/training/findModel';
import { exportModel, importFiles } from '../src/training/transfer/modelArchive';
import { exportRun } from '../src/training/transfer/runArchive';

const api = {
  exportRun,
  exportModel: async (name: string, decoding: Decoding, half: boolean) =>
    exportModel(await findModel(name, new Hub()), decoding, half),
  importFiles: (picked: Picked[]) => importFiles(picked[0].path.split('/')[0], nodesOf(picked)),
};

export type ArchiveWorker = typeof api;
expose(api);
