// A run's predictions folder: a file for each system and seed, in the shape that `score` reads.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { decodeText } from '../data/sources/bytes';
import { messageOf } from '../errors';
import type { ComparedRun } from '../training/report/compareRuns';
import type { Report, TestRow } from '../training/report/report';
import { systemName } from '../training/report/tables';
import { readTextRows } from './textRows';

/** In the order of a test row's outputs. */
function listFiles(report: Report): { system: string; seed?: number; file: string }[] {
  const taken = new Set<string>();
  return [
    ...report.seeds.flatMap((seed) => report.arms.map(({ name }) => ({ system: name, seed }))),
    ...report.baselines.map(({ name }) => ({ system: name })),
  ].map((output) => {
    let name = systemName(output, report).replace(/[^\p{L}\p{N}]+/gu, '-');
    while (taken.size === taken.add(name.toLowerCase()).size) name += '_';
    return { ...output, file: join('predictions', `${name}.jsonl`) };
  });
}

/** The text of each file, by its path within the run's folder. */
export function predictionFiles(report: Report, rows: readonly TestRow[]): [string, string][] {
  return listFiles(report).map(({ file }, column) => [
    file,
    rows
      .map(({ path, name, reference, outputs }) => {
        const { prediction } = outputs[column];
        return `${JSON.stringify({ path, func_name: name, prediction, reference })}\n`;
      })
      .join(''),
  ]);
}

const named = z.array(z.looseObject({ name: z.string() }));
const reportSchema = z.looseObject({
  seeds: z.array(z.int()),
  arms: named.min(1),
  baselines: named,
});

export async function readRunFolder(
  folder: string,
): Promise<{ report: Report; rows: ComparedRun['rows'] }> {
  const report = await readFile(join(folder, 'report.json'))
    .then((bytes) => reportSchema.parse(JSON.parse(decodeText(bytes))) as unknown as Report)
    .catch((cause: unknown) => {
      const reason =
        cause instanceof z.ZodError ? z.prettifyError(cause).replace(/^✖ |\s*→/g, '') : cause;
      throw new Error(
        `${folder} has no readable report.json (${messageOf(reason)}). Give the --out folder of a finished run, or a folder in its runs/.`,
        { cause },
      );
    });
  let rows: ComparedRun['rows'] | undefined;
  for (const { system, seed, file } of listFiles(report)) {
    const path = join(folder, file);
    const lines = await readTextRows(path, ['path', 'funcname', 'reference', 'prediction']);
    rows ??= lines.map(([path, name, reference]) => ({ path, name, reference, outputs: [] }));
    if (
      rows.length !== lines.length ||
      rows.some(({ reference }, at) => reference !== lines[at][2])
    )
      throw new Error(`${path} does not have the same rows as the run's other predictions.`);
    rows.forEach(({ outputs }, at) => outputs.push({ system, seed, prediction: lines[at][3] }));
  }
  return { report, rows: rows ?? [] };
}
