import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import type { PathsSource, Source } from '../../data/source';
import { decodeText } from '../../data/sources/bytes';
import type { BackendChoice } from '../../engine/chooseBackend';
import { messageOf } from '../../errors';
import { PRESETS } from '../../training/experiment/presets';
import {
  exampleUsersOf,
  isPreset,
  namesModel,
  resolveExperiment,
} from '../../training/experiment/resolve';
import type { Experiment } from '../../training/experiment/schema';
import { toMarkdown } from '../../training/report/formats';
import { changedSinceReport, type Report } from '../../training/report/report';
import { resultsTable } from '../../training/report/tables';
import { withLab, type Lab } from '../lab';
import { prepareOutFolder, profileIn, rebased, writeResults } from '../outFolder';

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

/** Brings what the experiment names on disk into the browser. Paths are relative to `base`. */
async function importInputs(
  lab: Lab,
  experiment: Experiment,
  base: string,
  out: string,
): Promise<void> {
  const imported = new Map<string, Source>();
  for (const user of [experiment.data, ...experiment.encoders]) {
    const { source } = user;
    const from: PathsSource | undefined =
      typeof source !== 'object' || !source || 'hub' in source
        ? undefined
        : 'paths' in source
          ? source
          : source.from;
    if (!from) continue;
    const key = JSON.stringify(from);
    user.source = imported.get(key) ?? {
      ...(await lab.importPaths({ ...from, paths: from.paths.map((path) => resolve(base, path)) })),
      from: rebased(from, base, out),
    };
    imported.set(key, user.source);
  }
  const { model, bertScore } = experiment;
  if (model.pretrained !== null) model.pretrained = await lab.findModel(model.pretrained, base);
  if (bertScore) bertScore.model = await lab.findModel(bertScore.model, base);
  for (const user of exampleUsersOf(experiment)) {
    const names = [];
    for (const name of [user.examples ?? []].flat())
      names.push(namesModel(experiment, name) ? await lab.findModel(name, base) : name);
    user.examples = Array.isArray(user.examples) ? names : names[0];
  }
}

const datasetOf = (source: Source | null) =>
  source && typeof source === 'object' && 'dataset' in source ? source.dataset : undefined;

export async function run(
  what: string,
  options: {
    out: string;
    backend: BackendChoice;
    seed?: number;
    data?: string[];
    allowChanges?: boolean;
  },
): Promise<void> {
  const { out, backend, seed, data } = options;
  const { written, hashes } = await readExperiment(what);
  const context = written.data.target === 'sections' || undefined;
  const source = data ? { paths: data.map((path) => resolve(path)), context } : written.data.source;
  const experiment = resolveExperiment({
    ...written,
    seed: seed ?? written.seed,
    data: { ...written.data, source },
  });
  const replays = data || options.allowChanges ? undefined : hashes;
  await prepareOutFolder(out);
  const report = await withLab({ profile: profileIn(out), backend }, async (lab) => {
    await importInputs(lab, experiment, isPreset(what) ? '.' : dirname(what), out);
    // The report's hash of its data is of the three splits alone.
    const moved = experiment.encoders.find(({ source }, index) => {
      const before = datasetOf(written.encoders[index].source);
      return before !== undefined && before !== datasetOf(source);
    });
    if (replays && moved) throw changedSinceReport(`The data of the encoder "${moved.name}" has`);
    const name = await lab.call('run', { experiment, replays });
    await writeResults(lab, out, name);
    return lab.call('reportOf', name);
  });
  process.stdout.write(toMarkdown(resultsTable(report)));
}
