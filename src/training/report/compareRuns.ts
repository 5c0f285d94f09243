// Compares runs on the test rows that they have in common, by scoring their outputs there again.
import { drawFigures, intervals, type Draws } from '../../metrics/bootstrap';
import { mean, scoreRows, summarize, type ScoredRow } from '../../metrics/scores';
import { combine, deviation } from './compare';

import type { RunComparison } from './comparisonTables';
import type { TestRow } from './report';

export interface ComparedRun {
  name: string;
  rows: (Pick<TestRow, 'path' | 'name' | 'reference'> & {
    code?: string;
    outputs: Pick<TestRow['outputs'][number], 'system' | 'seed' | 'prediction'>[];
  })[];
}

type Row = ComparedRun['rows'][number];

/** Overloads share a path, a name and perhaps a reference, and are then told apart by their order. */
function keyed(rows: readonly Row[]): Map<string, Row> {
  const groups = Map.groupBy(rows, ({ path, name, reference }) =>
    JSON.stringify([path, name, reference]),
  );
  return new Map(
    [...groups].flatMap(([key, alike]) => alike.map((row, index) => [`${key}${index}`, row])),
  );
}

interface System {
  run: number;
  /** Within its run. */
  arm: string;
  name: string;
  isBaseline: boolean;
  trials: { seed?: number; rows: ScoredRow[] }[];
  draws: Draws;
}

async function scoreSystems(name: string, run: number, rows: readonly Row[]): Promise<System[]> {
  const references = rows.map(({ reference }) => reference);
  const columns = rows[0].outputs.map((output, column) => ({ ...output, column }));
  const systems: System[] = [];
  for (const [arm, ofArm] of Map.groupBy(columns, ({ system }) => system)) {
    const trials = [];
    for (const { seed, column } of ofArm) {
      const predictions = rows.map(({ outputs }) => outputs[column].prediction);
      trials.push({ seed, rows: await scoreRows(predictions, references) });
    }
    const draws = drawFigures(trials.map((trial) => trial.rows));
    const isBaseline = ofArm[0].seed === undefined;
    systems.push({ run, arm, name: `${name}: ${arm}`, isBaseline, trials, draws });
  }
  return systems;
}

function reportSystem({ name, trials, draws }: System): RunComparison['systems'][number] {
  const metrics = trials.map(({ rows }) => summarize(rows));
  return {
    name,
    metrics: combine(metrics, mean),
    ...(trials.length > 1 && { spread: combine(metrics, deviation) }),
    intervals: intervals(draws),
  };
}

/**
 * Each arm of a later run is compared with its namesake in the first run, or failing that with the
 * first run's first arm. The baselines are the first run's.
 */
export async function compareRuns(runs: readonly ComparedRun[]): Promise<RunComparison> {
  const tables = runs.map(({ rows }) => keyed(rows));
  const common = [...tables[0].keys()].filter((key) => tables.every((table) => table.has(key)));
  if (common.length === 0)
    throw new Error(
      'These runs have no test row in common. Give them the same data.source, data.target and data.seed.',
    );
  const rowsOf = (run: number) => common.flatMap((key) => tables[run].get(key) ?? []);
  const scored: System[] = [];
  for (const [run, { name }] of runs.entries())
    scored.push(...(await scoreSystems(name, run, rowsOf(run))));
  const arms = scored.filter(({ isBaseline }) => !isBaseline);
  const systems = [...arms, ...scored.filter(({ isBaseline, run }) => isBaseline && run === 0)];
  return {
    systems: systems.map(reportSystem),
    differences: arms
      .filter(({ run }) => run > 0)
      .map(({ name, arm, draws }) => {
        const other = arms.find((one) => one.run === 0 && one.arm === arm) ?? arms[0];
        return { name, versus: other.name, intervals: intervals(draws, other.draws) };
      }),
    rows: rowsOf(0).map(({ path, name, reference, code = '' }, at) => ({
      path,
      name,
      code,
      reference,
      outputs: systems.flatMap((system) =>
        system.trials.map(({ seed, rows }) => {
          const { prediction, rougeL, smoothedBleu } = rows[at];
          return { system: system.name, seed, prediction, rougeL, smoothedBleu };
        }),
      ),
    })),
    sizes: runs.map(({ rows }) => rows.length),
  };
}
