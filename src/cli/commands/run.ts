import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import type { Source } from '../../data/source';
import { decodeText } from '../../data/sources/bytes';
import type { BackendChoice } from '../../engine/chooseBackend';
import { messageOf } from '../../errors';
import { PRESETS } from '../../training/experiment/presets';
import { isPreset, resolveExperiment } from '../../training/experiment/resolve';
import type { Experiment } from '../../training/experiment/schema';
import { expandSweep, isSweep, withSettings, type Settings } from '../../training/experiment/sweep';
import { toMarkdown } from '../../training/report/formats';
import { changedSinceReport, type Report } from '../../training/report/report';
import { sweepTable } from '../../training/report/sweepTable';
import { resultsTable } from '../../training/report/tables';
import { CurveFiles } from '../curveFiles';
import { Importer } from '../importer';
import { withLab } from '../lab';
import { prepareOutFolder, profileIn, writeResults, writeSweep } from '../outFolder';
import { warn } from '../progress';

const reportSchema = z.object({
  hashes: z.object({ data: z.string(), tokenizer: z.string(), weights: z.string().nullable() }),
});

/** `hashes` are a report's. */
async function readExperiment(
  what: string,
): Promise<{ written: Experiment; hashes?: Report['hashes'] }> {
  if (isPreset(what)) return { written: resolveExperiment(what) };
  const bytes = await readFile(what).catch((cause: unknown) => {
    throw new Error(
      `${what} is neither a preset (${Object.keys(PRESETS).join(', ')}) nor a file.`,
      { cause },
    );
  });
  try {
    const document: unknown = JSON.parse(decodeText(bytes));
    return { written: resolveExperiment(document), ...reportSchema.safeParse(document).data };
  } catch (cause) {
    throw new Error(
      `${what}: ${cause instanceof SyntaxError ? 'not valid JSON: ' : ''}${messageOf(cause)}`,
      { cause },
    );
  }
}

const datasetOf = (source: Source | null) =>
  source && typeof source === 'object' && 'dataset' in source ? source.dataset : undefined;

interface Options {
  out: string;
  backend: BackendChoice;
  seed?: number;
  data?: string[];
  set?: Settings;
  allowChanges?: boolean;
}

function withOptions(written: Experiment, { seed, data, set }: Options): Experiment {
  const changed = withSettings(written, { ...set, ...(seed !== undefined && { seed }) });
  const context = changed.data.target === 'sections' || undefined;
  const source = data && { paths: data.map((path) => resolve(path)), context };
  const experiment = source ? withSettings(changed, { 'data.source': source }) : changed;
  // A point that is changed no longer belongs to its sweep.
  return (set ?? seed ?? data) === undefined ? experiment : { ...experiment, sweepPoint: null };
}

/** A report's hash of its data is of the three splits alone. */
function checkEncoderData(written: Experiment, imported: Experiment): void {
  const moved = imported.encoders.find(({ source }, index) => {
    const before = datasetOf(written.encoders[index].source);
    return before !== undefined && before !== datasetOf(source);
  });
  if (moved) throw changedSinceReport(`The data of the encoder "${moved.name}" has`);
}

export async function run(what: string, options: Options): Promise<void> {
  const { out, backend, data, set, allowChanges } = options;
  const { written, hashes } = await readExperiment(what);
  const experiment = withOptions(written, options);
  const points = expandSweep(experiment);
  const replays = (data ?? set ?? allowChanges) ? undefined : hashes;
  await prepareOutFolder(out);
  const table = await withLab({ profile: profileIn(out), backend }, async (lab) => {
    const importer = new Importer(lab, isPreset(what) ? '.' : dirname(what), out);
    const imported: Experiment[] = [];
    for (const point of points) imported.push(await importer.importInputs(point));
    if (replays) checkEncoderData(written, imported[0]);
    const curves = new CurveFiles(out, new Map(await lab.call('listCurves')));
    await lab.watchCurves((name, rows) => curves.update(name, rows));

    const reports: Report[] = [];
    for (const point of imported) {
      if (isSweep(experiment))
        warn(`Point ${reports.length + 1} of ${points.length}: ${point.name}`);
      const name = await lab.call('run', { experiment: point, replays });
      await writeResults(lab, out, name);
      reports.push(await lab.call('reportOf', name));
      if (isSweep(experiment)) await writeSweep(out, sweepTable(reports));
    }
    return isSweep(experiment) ? sweepTable(reports) : resultsTable(reports[0]);
  });
  process.stdout.write(toMarkdown(table));
}
