// Imported data sets: their rows as JSON Lines, and an account of what was left out.
import {
  describeProblem,
  isProblem,
  type Item,
  type Problem,
  type Revision,
  type Row,
} from '../data/rows';
import { identify } from '../data/sources/hash';
import { Table, type StoredRecord } from './database';
import { readJson, readLines, saving, storeJson, storeLines } from './files';
import { uniqueName } from './names';

export interface Dataset extends StoredRecord {
  /** A hash of the rows. */
  id: string;
  name: string;
  createdAt: number;
  counts: Record<Exclude<Item['kind'], 'note'> | 'documented', number>;
}

export const datasets = new Table<Dataset>('dataset');

type Commits = Partial<Record<string, Revision['about']>>;

const BATCH_ROWS = 500;

/** Rows that were imported before keep their name. Nothing is kept unless every item is read. `onProgress` may throw to cancel. */
export function importDataset(
  name: string,
  items: AsyncIterable<Item> | Iterable<Item>,
  onProgress?: (rows: number) => unknown,
): Promise<Dataset> {
  const counts = { function: 0, documented: 0, state: 0, revision: 0, skipped: 0, broken: 0 };
  const problems: Problem[] = [];
  const commits: Commits = {};
  async function* rowsOnly(): AsyncGenerator<Row> {
    let rows = 0;
    for await (const item of items) {
      if (item.kind !== 'note') counts[item.kind]++;
      if (isProblem(item)) {
        problems.push(item);
        continue;
      }
      if (item.kind === 'function' && (item.docstring ?? item.summary)) counts.documented++;
      if (item.kind === 'revision' && item.about) {
        // Kept apart, as the rows' hash is what reports and stages know the data by.
        commits[item.commit] = item.about;
        yield { ...item, about: undefined };
      } else yield item;
      if (++rows % BATCH_ROWS === 0) await onProgress?.(rows);
    }
  }
  return saving(async () => {
    const rows = await storeLines(rowsOnly());
    if (rows.size === 0) {
      const fault = problems.find(({ kind }) => kind === 'broken');
      throw new Error(fault ? describeProblem(fault) : `${name} holds no functions.`);
    }
    const id = await identify(rows);
    const known = new Map(await datasets.entries());
    const dataset = {
      id,
      name:
        known.get(id)?.name ??
        uniqueName(
          name,
          Array.from(known.values(), (other) => other.name),
        ),
      createdAt: Date.now(),
      counts,
      files: { rows, problems: await storeLines(problems), commits: await storeJson(commits) },
    };
    await datasets.put(dataset.id, dataset);
    return dataset;
  });
}

export async function datasetRows(dataset: Dataset): Promise<Row[]> {
  const commits = dataset.files.commits ? await readJson<Commits>(dataset, 'commits') : {};
  const rows = await readLines<Row>(dataset, 'rows');
  for (const row of rows) if (row.kind === 'revision') row.about = commits[row.commit];
  return rows;
}

export const datasetProblems = (dataset: Dataset): Promise<Problem[]> =>
  readLines(dataset, 'problems');
