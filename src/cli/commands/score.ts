import { plainName } from '../../data/sources/columns';
import type { Entry } from '../../data/sources/records';
import { readEntries } from '../../data/sources/table';
import { isFolder } from '../../data/sources/tree';
import { messageOf } from '../../errors';
import { scoreRows, summarize } from '../../metrics/scores';
import { toMarkdown } from '../../training/report/formats';
import { metricsTable } from '../../training/report/tables';
import { nodeAt } from '../disk';

const FIELDS = ['prediction', 'reference'];

/** A score over some of the rows would mislead, so one bad row refuses the file. */
function textsOf(entry: Entry): string[] {
  if ('fault' in entry) throw new Error(`line ${entry.line}: ${entry.fault}`);
  return FIELDS.map((field) => {
    const text = Object.entries(entry.fields).find(([name]) => plainName(name) === field)?.[1];
    if (typeof text !== 'string')
      throw new Error(`line ${entry.line}: the row has no "${field}" text`);
    return text;
  });
}

export async function score(path: string, { json }: { json?: boolean }): Promise<void> {
  const node = await nodeAt(path);
  const rows: string[][] = [];
  try {
    if (isFolder(node)) throw new Error('it is a folder');
    const columns = {
      isHeader: (names: string[]) => FIELDS.every((field) => names.map(plainName).includes(field)),
      choose: (names: string[]) => names,
    };
    for await (const entries of readEntries(await node.open(), path, columns))
      for (const entry of entries) rows.push(textsOf(entry));
    if (rows.length === 0) throw new Error('the file has no rows');
    if (rows.every(([, reference]) => !reference.trim()))
      throw new Error('every reference is empty');
  } catch (cause) {
    throw new Error(`${path}: ${messageOf(cause)}`, { cause });
  }
  const metrics = summarize(
    await scoreRows(
      rows.map(([text]) => text),
      rows.map(([, text]) => text),
    ),
  );
  const table = metricsTable(
    'Scores',
    [{ name: path, metrics }],
    `${metrics.n} rows. Length is in words.`,
  );
  process.stdout.write(
    json ? `${JSON.stringify({ metrics, lengthUnit: 'words' })}\n` : toMarkdown(table),
  );
}
