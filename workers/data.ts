// Imports data sets and projects, and answers questions about them.
import { nodesOf, type Picked } from './setup';
import { expose } from 'comlink';
import type { Item } from '../src/data/rows';
import type { Source } from '../src/data/source';
import { chunksOf, decodeText, fromBlob, linesOf } from '../src/data/sources/bytes';
import { readSources, type ReadOptions } from '../src/data/sources/read';
import { treeOf } from '../src/data/sources/tree';
import type { Survey } from '../src/data/survey';
import { importDataset } from '../src/storage/datasets';
import { readLines } from '../src/storage/files';
import type { TestRow } from '../src/training/report/report';
import type { Run } from '../src/training/run';
import { openExample, openReview, reviewChanges, trainingPairs } from '../src/writing/reviewFiles';

async function* parsedLines(file: File): AsyncGenerator<Item> {
  for await (const lines of linesOf(chunksOf(fromBlob(file))))
    for (const line of lines) yield JSON.parse(decodeText(line)) as Item;
}

let survey: Survey;

const api = {
  async openSurvey(source: Source, model: string, hub: string) {
    survey = await (await import('../src/training/openSurvey')).openSurvey(source, model, hub);
    return survey.describe();
  },
  previewTable: async (picked: Picked[]) =>
    (await import('../src/data/sources/preview')).previewTable(treeOf(nodesOf(picked))),
  async compareRuns(runs: Run[], names: string[]) {
    const { compareRuns } = await import('../src/training/report/compareRuns');
    const rowsOf = async (run: Run, index: number) => ({
      name: names[index],
      rows: await readLines<TestRow>(run, 'rows'),
    });
    return compareRuns(await Promise.all(runs.map(rowsOf)));
  },
  search: (query: string, page: number) => survey.search(query, page),
  openReview: (picked?: Picked[]) => (picked ? openReview(nodesOf(picked)) : openExample()),
  trainingPairs,
  reviewChanges,
  importPicked: (
    name: string,
    picked: Picked[],
    options: ReadOptions,
    onProgress: (rows: number) => unknown,
  ) => importDataset(name, readSources(treeOf(nodesOf(picked)), options), onProgress),
  /** Takes what the command line has read. */
  importItems: (name: string, file: File) => importDataset(name, parsedLines(file)),
};

export type DataWorker = typeof api;
expose(api);
