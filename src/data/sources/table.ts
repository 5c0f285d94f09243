// Reads a table's file, in whichever format, as records or as rows.
import { loadParser } from '../../python/parser';
import { isProblem, type Item } from '../rows';
import { chunksOf, gunzip, type ByteSource } from './bytes';
import { columnFault, describeColumns, possibleColumns, type ColumnMap } from './columns';
import { isExcluded, userRule } from './exclusions';
import { readDelimited, readJson, readJsonLines, type Entry } from './records';
import { SAMPLE_ROWS, TableReader } from './tableRows';

import type { Reading } from './read';
import { splitOfTable } from './splitNames';

/** The columns that a Parquet reader should fetch. */
export const chooseColumns =
  (chosen: ColumnMap) =>
  (names: string[]): string[] => {
    const fault = columnFault(names, chosen);
    if (fault) throw new Error(fault);
    return possibleColumns(names, chosen);
  };

/** A table's records, in batches, whatever its columns mean. */
export async function* readEntries(
  source: ByteSource,
  path: string,
  columns: { isHeader: (names: string[]) => boolean; choose: (names: string[]) => string[] },
): AsyncGenerator<Entry[]> {
  const chunks = /\.gz$/i.test(path) ? gunzip(source) : chunksOf(source);
  if (/\.parquet$/i.test(path)) {
    const { parquetBlocks } = await import('./parquet');
    for (const block of await parquetBlocks(source, columns.choose)) yield await block.read();
  } else if (/\.[ct]sv(\.gz)?$/i.test(path)) yield* readDelimited(chunks, columns.isHeader);
  else {
    // A list, or a table by columns, is often saved under the name of JSON Lines.
    const isDocument = /^\s*(\[\s*\{|\{\s*"[^"]*"\s*:\s*(\{\s*"0"|\[\s*"def \w))/.test(
      new TextDecoder().decode(await source.read(0, Math.min(source.size, 100))),
    );
    yield* isDocument || /\.json(\.gz)?$/i.test(path)
      ? readJson(chunks, columns.isHeader)
      : readJsonLines(chunks);
  }
}

/** The batches as they come, but that the first has the opening rows whole. */
async function* withOpening(batches: AsyncIterable<Entry[]>): AsyncGenerator<Entry[]> {
  let opening: Entry[] | undefined = [];
  for await (const batch of batches) {
    if (!opening) yield batch;
    else if ((opening = opening.concat(batch)).length >= SAMPLE_ROWS) {
      yield opening;
      opening = undefined;
    }
  }
  if (opening?.length === 0) throw new Error('the file has no rows');
  if (opening) yield opening;
}

export async function* readTable(
  source: ByteSource,
  path: string,
  { columns: chosen = {}, exclude = [], home, language }: Reading,
): AsyncGenerator<Item> {
  const isHeader = (names: string[]) => !columnFault(names, chosen);
  const rules = [userRule(exclude, '')];
  let reader: TableReader | undefined;
  let left = 0;
  for await (const entries of withOpening(
    readEntries(source, path, { isHeader, choose: chooseColumns(chosen) }),
  )) {
    if (!reader) {
      const file = { path, split: splitOfTable(path, home), language };
      const opened = (reader = new TableReader(await loadParser(), file, chosen, entries));
      const readings = entries.slice(0, SAMPLE_ROWS).map((entry) => opened.readingOf(entry));
      const sound = readings.find(({ fault }) => !fault);
      // A fault that all of the opening rows share belongs to the file, and is said once.
      if (!sound) throw new Error(readings[0].fault);
      yield { kind: 'note', path, reason: `read ${describeColumns(sound.columns)}` };
    }
    for (const entry of entries) {
      const item = reader.read(entry);
      if (!isProblem(item) && item.path !== path && isExcluded(rules, item.path)) left++;
      else yield item;
    }
  }
  if (left > 0)
    yield { kind: 'skipped', path, reason: `${left} of its rows are from excluded files` };
}
