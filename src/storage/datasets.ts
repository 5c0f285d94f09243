// Imported data sets: their rows as JSON Lines, and an account of what was left out.
import { describeProblem, isProblem, type Item, type Problem, type Row } from '../data/rows';
import { identify } from '../data/sources/hash';
import { Table, type StoredRecord } from './database';
import { readLines, saving, storeLines } from './files';

export interface Dataset extends StoredRecord {
  /** A hash of the rows. */
  id: string;
  name: string;
  createdAt: number;
  counts: Record<Exclude<Item['kind'], 'note'> | 'documented', number>;
}

export const datasets = new Table<Dataset>('dataset');

const BATCH_ROWS = 500;

/** Nothing is kept unless every item is read. `onProgress` may throw to cancel. */
export function importDataset(
  name: string,
  items: AsyncIterable<Item> | Iterable<Item>,
  onProgress?: (rows: number) => unknown,
): Promise<Dataset> {
  const counts = { function: 0, documented: 0, state: 0, revision: 0, skipped: 0, broken: 0 };
  const problems: Problem[] = [];
  async function* rowsOnly(): AsyncGenerator<Row> {
    let rows = 0;
    for await (const item of items) {
      if (item.kind !== 'note') counts[item.kind]++;
      if (isProblem(item)) {
        problems.push(item);
        continue;
      }
      if (item.kind === 'function' && (item.docstring ?? item.summary)) counts.documented++;
      yield item;
      if (++rows % BATCH_ROWS === 0) await onProgress?.(rows);
    }
  }
  return saving(async () => {
    const rows = await storeLines(rowsOnly());
    if (rows.size === 0) {
      const fault = problems.find(({ kind }) => kind === 'broken');
      throw new Error(fault ? describeProblem(fault) : `${name} holds no functions.`);
    }
    const dataset = {
      id: await identify(rows),
      name,
      createdAt: Date.now(),
      counts,
      files: { rows, problems: await storeLines(problems) },
    };
    await datasets.put(dataset.id, dataset);
    return dataset;
  });
}

export const datasetRows = (dataset: Dataset): Promise<Row[]> => readLines(dataset, 'rows');

export const datasetProblems = (dataset: Dataset): Promise<Problem[]> =>
  readLines(dataset, 'problems');
