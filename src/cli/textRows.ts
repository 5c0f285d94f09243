// Reads named columns of text from a table, for scoring.
import { plainName } from '../data/sources/columns';
import type { Entry } from '../data/sources/records';
import { readEntries } from '../data/sources/table';
import { isFolder } from '../data/sources/tree';
import { messageOf } from '../errors';
import { nodeAt } from './disk';

function textsOf(entry: Entry, fields: readonly string[]): string[] {
  if ('fault' in entry) throw new Error(`line ${entry.line}: ${entry.fault}`);
  return fields.map((field) => {
    const text = Object.entries(entry.fields).find(([name]) => plainName(name) === field)?.[1];
    if (typeof text !== 'string')
      throw new Error(`line ${entry.line}: the row has no "${field}" text`);
    return text;
  });
}

/** A score over some of the rows would mislead, so one bad row refuses the file. */
export async function readTextRows(path: string, fields: readonly string[]): Promise<string[][]> {
  const node = await nodeAt(path);
  const rows: string[][] = [];
  try {
    if (isFolder(node)) throw new Error('it is a folder');
    const columns = {
      isHeader: (names: string[]) => fields.every((field) => names.map(plainName).includes(field)),
      choose: (names: string[]) => names,
    };
    for await (const entries of readEntries(await node.open(), path, columns))
      for (const entry of entries) rows.push(textsOf(entry, fields));
    if (rows.length === 0) throw new Error('the file has no rows');
  } catch (cause) {
    throw new Error(`${path}: ${messageOf(cause)}`, { cause });
  }
  return rows;
}
