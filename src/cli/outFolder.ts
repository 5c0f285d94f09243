// The files of an --out folder: runs/NAME for each finished run, and the latest one's at the top.
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join, relative, resolve, sep } from 'node:path';
import type { PathsSource } from '../data/source';
import type { Chunks } from '../data/sources/bytes';
import { readJsonLines } from '../data/sources/records';
import type { Experiment } from '../training/experiment/schema';
import { reportMarkdown } from '../training/report/formats';
import type { Report, TestRow } from '../training/report/report';
import { systemName } from '../training/report/tables';
import type { Lab } from './lab';

export const profileIn = (out: string): string => join(out, 'browser');

/** The profile holds the code that was trained on, which must not be committed by accident. */
export async function prepareOutFolder(out: string): Promise<void> {
  await mkdir(profileIn(out), { recursive: true });
  await writeFile(join(profileIn(out), '.gitignore'), '*\n');
}

/** The same files, as seen from `to` and not from `from`. */
export const rebased = (source: PathsSource, from: string, to: string): PathsSource => ({
  ...source,
  paths: source.paths.map((path) => relative(to, resolve(from, path)).replaceAll(sep, '/') || '.'),
});

/** A stored run names its data from the --out folder, and a report from the folder that it lies in. */
function seenFrom(folder: string, out: string, report: Report): Report {
  const experiment: Experiment = structuredClone(report.experiment);
  for (const { source } of [experiment.data, ...experiment.encoders])
    if (source && typeof source === 'object' && 'from' in source && source.from)
      source.from = rebased(source.from, out, folder);
  return { ...report, experiment };
}

/** A file for each system, by its name, in the shape that `score` reads. */
async function predictionsOf(rowsFile: string, report: Report): Promise<Map<string, string>> {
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
  const taken = new Set<string>();
  return new Map(
    Array.from(systems, ([system, lines]) => {
      let name = system.replace(/[^\p{L}\p{N}]+/gu, '-');
      while (taken.size === taken.add(name.toLowerCase()).size) name += '_';
      return [`${name}.jsonl`, lines.join('')];
    }),
  );
}

async function writeRun(lab: Lab, name: string, out: string, folders: string[]): Promise<void> {
  const report = await lab.call('reportOf', name);
  const rows = join(lab.scratch, 'rows.jsonl');
  await lab.receive(rows, () => lab.call('downloadRows', name));
  const predictions = await predictionsOf(rows, report);
  for (const folder of folders) {
    await mkdir(join(folder, 'predictions'), { recursive: true });
    for (const [file, text] of predictions)
      await writeFile(join(folder, 'predictions', file), text);
    const local = seenFrom(folder, out, report);
    await writeFile(join(folder, 'report.md'), reportMarkdown(local));
    await writeFile(join(folder, 'report.json'), `${JSON.stringify(local, null, 2)}\n`);
  }
}

/** Earlier runs that have no folder yet get theirs first, so that nothing is lost from the top. */
export async function writeResults(lab: Lab, out: string, latest: string): Promise<void> {
  const folderOf = (name: string) => join(out, 'runs', name);
  for (const name of await lab.call('finishedRuns')) {
    if (name === latest) continue;
    if (!existsSync(join(folderOf(name), 'report.json')))
      await writeRun(lab, name, out, [folderOf(name)]);
    for (const file of await readdir(join(folderOf(name), 'predictions')).catch(() => []))
      await rm(join(out, 'predictions', file), { force: true });
  }
  await writeRun(lab, latest, out, [folderOf(latest), out]);
}
