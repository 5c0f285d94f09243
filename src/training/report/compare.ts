// Turns every system's scored rows into the figures of a report.
import { drawFigures, drawMeans, intervals, type Draws } from '../../metrics/bootstrap';
import type { Space } from '../../metrics/embeddingSpace';
import { mean, summarize, type ScoredRow } from '../../metrics/scores';
import type { ArmReport, Losses, Report, SystemReport, ValidationScores } from './report';

export interface ArmTrial extends Losses {
  seed: number;
  rows: ScoredRow[];
  space: Space;
  validation?: ValidationScores;
}

/** Combines like objects field by field. */
export function combine<Figures extends object>(
  all: readonly Figures[],
  figure: (values: number[]) => number,
): Figures {
  const tables = all as readonly Record<string, number | null>[];
  return Object.fromEntries(
    Object.entries(tables[0]).map(([key, first]) => [
      key,
      first === null ? null : figure(tables.map((table) => table[key] ?? NaN)),
    ]),
  ) as Figures;
}

export function deviation(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(
    values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1),
  );
}

const retrievalDraws = (spaces: readonly Space[]): Draws => ({
  retrievalMrr: drawMeans(spaces.map(({ ranks }) => ranks)),
});

export function reportEncoder(
  spaces: readonly Space[],
): Pick<Report['encoders'][number], 'space' | 'intervals'> {
  return {
    space: combine(
      spaces.map(({ metrics }) => metrics),
      mean,
    ),
    intervals: intervals(retrievalDraws(spaces)),
  };
}

function reportArm(name: string, trials: readonly ArmTrial[], draws: Draws): ArmReport {
  const losses = trials.map(({ initialLoss, finalLoss, shuffledLoss }) => ({
    initialLoss,
    finalLoss,
    shuffledLoss,
  }));
  const metrics = trials.map(({ rows }) => summarize(rows));
  const validations = trials.flatMap(({ validation }) => validation ?? []);
  return {
    name,
    ...combine(losses, mean),
    ...(validations.length > 0 && { validation: combine(validations, mean) }),
    metrics: combine(metrics, mean),
    ...(trials.length > 1 && { spread: combine(metrics, deviation) }),
    intervals: intervals(draws),
    space: combine(
      trials.map(({ space }) => space.metrics),
      mean,
    ),
    seeds: trials.map(({ seed }, index) => ({ seed, ...losses[index], metrics: metrics[index] })),
  };
}

/** Each arm is compared with the arms before it, and with the first baseline. */
export function compareSystems(
  arms: readonly { name: string; trials: ArmTrial[] }[],
  baselines: readonly { name: string; rows: ScoredRow[] }[],
): Pick<Report, 'arms' | 'baselines' | 'differences'> {
  const armDraws = arms.map(({ name, trials }) => ({
    name,
    draws: {
      ...drawFigures(trials.map(({ rows }) => rows)),
      ...retrievalDraws(trials.map(({ space }) => space)),
    },
  }));
  const baselineDraws = baselines.map(({ name, rows }) => ({ name, draws: drawFigures([rows]) }));
  return {
    arms: arms.map(({ name, trials }, index) => reportArm(name, trials, armDraws[index].draws)),
    baselines: baselines.map(({ name, rows }, index): SystemReport => ({
      name,
      metrics: summarize(rows),
      intervals: intervals(baselineDraws[index].draws),
    })),
    differences: armDraws.flatMap(({ name, draws }, index) =>
      [...armDraws.slice(0, index), baselineDraws[0]].map((other) => ({
        name,
        versus: other.name,
        intervals: intervals(draws, other.draws),
      })),
    ),
  };
}
