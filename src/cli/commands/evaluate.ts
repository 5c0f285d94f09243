import type { PathsSource } from '../../data/source';
import type { Decoding } from '../../decoding/settings';
import type { BackendChoice } from '../../engine/chooseBackend';
import type { Bits } from '../../model/declarations';
import { toMarkdown } from '../../training/report/formats';
import { metricsTable } from '../../training/report/tables';
import { withLab } from '../lab';
import { warn } from '../progress';

export async function evaluate(
  from: PathsSource,
  decoding: Partial<Decoding>,
  options: { model: string; bits?: Bits; backend: BackendChoice; json?: boolean },
): Promise<void> {
  const result = await withLab(options, async (lab) =>
    lab.call('evaluate', {
      source: await lab.importPaths(from),
      model: await lab.findModel(options.model),
      bits: options.bits,
      decoding,
    }),
  );
  const { metrics, baselines, overlap, dropped, target } = result;
  for (const [reason, count] of Object.entries(dropped)) warn(`Left out ${count}: ${reason}.`);
  if (overlap)
    warn(
      `Warning: the model was trained on ${overlap} of these ${metrics.n} functions, which flatters its scores.`,
    );
  const note = `${metrics.n} functions, scored against the ${target.replace('-', ' ')}. Brackets are 95% bootstrap intervals, and length is in tokens.`;
  const table = metricsTable('Scores', [{ name: options.model, ...result }, ...baselines], note);
  process.stdout.write(options.json ? `${JSON.stringify(result)}\n` : toMarkdown(table));
}
