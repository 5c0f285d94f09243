// The files of an --out folder: runs/NAME for each finished run, and the latest one's at the top.
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { PathsSource } from '../data/source';
import type { Chunks } from '../data/sources/bytes';
import { readJsonLines } from '../data/sources/records';
import type { Experiment } from '../training/experiment/schema';
import { reportLatex, reportMarkdown, TABLE_FORMATS, tableCsv } from '../training/report/formats';
import type { Report, TestRow } from '../training/report/report';
import { figureTables, type TextTable } from '../training/report/tables';
import type { Lab } from './lab';
import { predictionFiles } from './predictionFiles';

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

async function writeFiles(folder: string, files: [string, string][]): Promise<void> {
  for (const [name, text] of files) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

const reportFiles = (report: Report): [string, string][] => [
  ...Object.entries(figureTables(report)).map(([name, table]): [string, string] => [
    `tables/${name}.csv`,
    tableCsv(table),
  ]),
  ['tables/tables.tex', reportLatex(report)],
  ['report.md', reportMarkdown(report)],
  ['report.json', `${JSON.stringify(report, null, 2)}\n`],
];

async function writeRun(lab: Lab, name: string, out: string, folders: string[]): Promise<void> {
  const report = await lab.call('reportOf', name);
  const file = join(lab.scratch, 'rows.jsonl');
  await lab.receive(file, () => lab.call('downloadRows', name));
  const rows: TestRow[] = [];
  for await (const entries of readJsonLines(createReadStream(file) as Chunks))
    for (const entry of entries) rows.push((entry as unknown as { fields: TestRow }).fields);
  const predictions = predictionFiles(report, rows);
  for (const folder of folders)
    await writeFiles(folder, [...predictions, ...reportFiles(seenFrom(folder, out, report))]);
}

export const writeSweep = (out: string, table: TextTable): Promise<void> =>
  writeFiles(out, [
    ['sweep.md', TABLE_FORMATS.markdown([table])],
    ['sweep.csv', TABLE_FORMATS.csv([table])],
    ['sweep.tex', TABLE_FORMATS.latex([table])],
  ]);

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
