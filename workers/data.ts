// Imports data sets and projects, and answers questions about them.
import { nodesOf, type Picked } from './setup';
import { expose } from 'comlink';
import type { Item } from '../src/data/rows';
import type { Source } from '../src/data/source';
import { chunksOf, decodeText, fromBlob, linesOf } from '../src/data/sources/bytes';
import { readSources, type ReadOptions } from '../src/data/sources/read';
import { isFolder, treeOf } from '../src/data/sources/tree';
import type { Survey } from '../src/data/survey';
import { importDataset } from '../src/storage/datasets';
import { openExample, openReview, reviewPatch, trainingPairs } from '../src/writing/reviewFiles';

async function* itemsOf(
  picked: Picked[],
  options: ReadOptions & { history?: boolean },
): AsyncGenerator<Item> {
  const nodes = treeOf(nodesOf(picked));
  if (!options.history) return yield* readSources(nodes, options);
  const { readHistory } = await import('../src/data/sources/history');
  for (const node of nodes) {
    if (!isFolder(node))
      throw new Error(`${node.name} is not a git repository. Choose the repository's folder.`);
    yield* readHistory(node);
  }
}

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
  search: (query: string, page: number) => survey.search(query, page),
  openReview: (picked?: Picked[]) => (picked ? openReview(nodesOf(picked)) : openExample()),
  trainingPairs,
  reviewPatch,
  importPicked: (
    name: string,
    picked: Picked[],
    options: Parameters<typeof itemsOf>[1],
    onProgress: (rows: number) => unknown,
  ) => importDataset(name, itemsOf(picked, options), async (rows) => void (await onProgress(rows))),
  /** Takes what the command line has read. */
  importItems: (name: string, file: File) => importDataset(name, parsedLines(file)),
};

export type DataWorker = typeof api;
expose(api);
