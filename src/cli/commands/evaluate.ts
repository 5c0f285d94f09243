import { writeFile } from 'node:fs/promises';
import { isProblem, type Row } from '../../data/rows';
import type { PathsSource } from '../../data/source';
import type { Decoding } from '../../decoding/settings';

import { toMarkdown } from '../../training/report/formats';
import { evaluationTables } from '../../writing/evaluationTables';
import { readPaths, shortNames } from '../disk';
import { showProgress, warn } from '../progress';
import { withWriting, type EngineOptions } from '../writing';

interface Options extends EngineOptions {
  model: string;
  json?: boolean;
  sample?: number;
  summaryOnly?: boolean;
  rows?: string;
}

export async function evaluate(
  from: PathsSource,
  decoding: Partial<Decoding>,
  options: Options,
): Promise<void> {
  const data: Row[] = [];
  for await (const item of readPaths({ ...from, context: true }, shortNames(from.paths)))
    if (!isProblem(item)) data.push(item);
  const { model, sample, summaryOnly } = options;
  const show = (done: number, total: number) =>
    showProgress(`Writing: ${done} of ${total} functions`);
  const { rows, ...result } = await withWriting(options, async (writing, { backend, adapter }) => ({
    backend,
    adapter,
    ...(await writing.evaluate(model, data, { decoding, sample, summaryOnly }, show)),
  }));
  const { metrics, overlap, dropped } = result;
  for (const [reason, count] of Object.entries(dropped)) warn(`Left out ${count}: ${reason}.`);
  if (overlap)
    warn(
      `Warning: the model was trained on ${overlap} of these ${metrics.n} functions, which flatters its scores.`,
    );
  const tables = evaluationTables(options.model, result).map(toMarkdown).join('\n');
  process.stdout.write(options.json ? `${JSON.stringify(result)}\n` : tables);
  if (options.rows)
    await writeFile(options.rows, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}
