import { scoreRows, summarize } from '../../metrics/scores';
import { toMarkdown } from '../../training/report/formats';
import { metricsTable } from '../../training/report/tables';
import { readTextRows } from '../textRows';

export async function score(path: string, { json }: { json?: boolean }): Promise<void> {
  const rows = await readTextRows(path, ['prediction', 'reference']);
  if (rows.every(([, reference]) => !reference.trim()))
    throw new Error(`${path}: every reference is empty`);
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
