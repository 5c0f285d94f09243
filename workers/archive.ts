// Brings runs and models into the browser's storage, and takes them out.
import { nodesOf, type Picked } from './setup';
import { expose } from 'comlink';
import { Hub } from '../src/data/hub/client';
import { openFingerprints } from '../src/model/files/folder';
import { openModel } from '../src/model/files/open';
import { markDownload, type DownloadProgress } from '../src/storage/models';
import { describeDownload, isHubName } from '../src/storage/modelRecords';
import { findModel } from '../src/training/findModel';
import {
  exportModel,
  importFiles,
  type ExportOptions,
} from '../src/training/transfer/modelArchive';
import { exportRun } from '../src/training/transfer/runArchive';

const api = {
  exportRun,
  exportModel: (name: string, hub: string, options: ExportOptions) =>
    exportModel(name, new Hub(hub), options),
  /** Downloads and checks a model, which screens then offer. */
  async addFromHub(name: string, hub: string, onProgress: (doing: string) => Promise<void>) {
    if (!isHubName(name)) throw new Error('Write a name on the hub as owner/name.');
    await openModel(
      await findModel(name, new Hub(hub), (...progress) =>
        onProgress(describeDownload(...progress)),
      ),
    );
    return markDownload(name, 'added');
  },
  /** The same for the writer's base. */
  async fetchWriter(hub: string, onProgress: DownloadProgress): Promise<void> {
    const found = await findModel('writer', new Hub(hub), onProgress);
    await openModel(found);
    // Asked for now, so that the writer needs no network later.
    await openFingerprints(found.base);
    await markDownload(found.baseName, 'servesWriter');
  },
  importFiles: (picked: Picked[]) => importFiles(picked[0].path.split('/')[0], nodesOf(picked)),
};

export type ArchiveWorker = typeof api;
expose(api);
