import { writeFile } from 'node:fs/promises';
import type { PathsSource } from '../../data/source';
import type { Decoding } from '../../decoding/settings';
import type { BackendChoice } from '../../engine/chooseBackend';
import type { Bits } from '../../model/declarations';
import { toMarkdown } from '../../training/report/formats';
import { evaluationTables } from '../../writing/evaluationTables';
import { withLab } from '../lab';
import { warn } from '../progress';

interface Options {
  model: string;
  bits?: Bits;
  backend: BackendChoice;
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
  const { bits, sample, summaryOnly } = options;
  const { rows, ...result } = await withLab(options, async (lab) =>
    lab.call('evaluate', {
      source: await lab.importPaths({ ...from, context: true }),
      model: await lab.findModel(options.model),
      bits,
      decoding,
      sample,
      summaryOnly,
    }),
  );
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
