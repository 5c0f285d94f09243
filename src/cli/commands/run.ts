import { createReadStream } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { PathsSource, Source } from '../../data/source';
import { decodeText, type Chunks } from '../../data/sources/bytes';
import { readJsonLines } from '../../data/sources/records';
import type { BackendChoice } from '../../engine/chooseBackend';
import { messageOf } from '../../errors';
import { PRESETS } from '../../training/experiment/presets';
import { isPreset, resolveExperiment } from '../../training/experiment/resolve';
import type { Experiment } from '../../training/experiment/schema';
import { reportMarkdown, toMarkdown } from '../../training/report/formats';
import type { Report, TestRow } from '../../training/report/report';
import { resultsTable, systemName } from '../../training/report/tables';
import { withLab, type Lab } from '../lab';

export const profileIn = (out: string): string => join(out, 'browser');

async function readExperiment(what: string): Promise<Experiment> {
  if (isPreset(what)) return resolveExperiment(what);
  const bytes = await readFile(what).catch((cause: unknown) => {
    throw new Error(
      `${what} is neither a preset (${Object.keys(PRESETS).join(', ')}) nor a file.`,
      { cause },
    );
  });
  try {
    return resolveExperiment(JSON.parse(decodeText(bytes)));
  } catch (cause) {
    throw new Error(
      `${what}: ${cause instanceof SyntaxError ? 'not valid JSON: ' : ''}${messageOf(cause)}`,
      { cause },
    );
  }
}

/** Brings what the experiment names on disk into the browser. Paths are relative to `base`. */
async function importInputs(lab: Lab, experiment: Experiment, base: string): Promise<void> {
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
    user.source =
      imported.get(key) ??
      (await lab.importPaths({ ...from, paths: from.paths.map((path) => resolve(base, path)) }));
    imported.set(key, user.source);
  }
  const { model, bertScore } = experiment;
  if (model.pretrained !== null) model.pretrained = await lab.findModel(model.pretrained, base);
  if (bertScore) bertScore.model = await lab.findModel(bertScore.model, base);
}

/** A file for each system, in the shape that `score` reads. */
async function writePredictions(rowsFile: string, report: Report, folder: string): Promise<void> {
  const systems = new Map<string, string[]>();
  for await (const entries of readJsonLines(createReadStream(rowsFile) as Chunks)) {
    for (const entry of entries) {
      const { path, name, reference, outputs } = (entry as unknown as { fields: TestRow }).fields;
      for (const output of outputs) {
        const system = systemName(output, report);
        const line = `${JSON.stringify({ path, func_name: name, prediction: output.prediction, reference })}\n`;
        if (!systems.get(system)?.push(line)) systems.set(system, [line]);
      }
    }
  }
  await mkdir(folder, { recursive: true });
  const taken = new Set<string>();
  for (const [system, lines] of systems) {
    let name = system.replace(/[^\p{L}\p{N}]+/gu, '-');
    while (taken.size === taken.add(name.toLowerCase()).size) name += '_';
    await writeFile(join(folder, `${name}.jsonl`), lines.join(''));
  }
}

export async function run(
  what: string,
  options: { out: string; backend: BackendChoice; seed?: number; data?: string[] },
): Promise<void> {
  const { out, backend, seed, data } = options;
  const written = await readExperiment(what);
  const source = data ? { paths: data.map((path) => resolve(path)) } : written.data.source;
  const experiment = resolveExperiment({
    ...written,
    seed: seed ?? written.seed,
    data: { ...written.data, source },
  });
  await mkdir(out, { recursive: true });
  const report = await withLab({ profile: profileIn(out), backend }, async (lab) => {
    await importInputs(lab, experiment, isPreset(what) ? '.' : dirname(what));
    const result = await lab.call('run', experiment);
    const rows = join(lab.scratch, 'rows.jsonl');
    await lab.receive(rows, () => lab.call('downloadRows'));
    await writePredictions(rows, result, join(out, 'predictions'));
    await rm(rows);
    return result;
  });
  await writeFile(join(out, 'report.json'), `${JSON.stringify(report, null, 2)}\n`);
  await writeFile(join(out, 'report.md'), reportMarkdown(report));
  process.stdout.write(toMarkdown(resultsTable(report)));
}
