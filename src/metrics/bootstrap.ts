// Paired bootstrap intervals: would the difference between two systems hold on other test rows, and
// with other seeds?
import { Random } from '../engine/random';
import { sacreBleu } from './sacreBleu';
import { mean, ROW_METRICS, type ScoredRow } from './scores';

export interface Interval {
  value: number;
  /** The 95% interval. */
  low: number;
  high: number;
}

export type Compared = (typeof ROW_METRICS)[number] | 'sacreBleu' | 'retrievalMrr';

const RESAMPLES = 1000;

function intervalOf(value: number, draws: ArrayLike<number>): Interval {
  const sorted = Float64Array.from(draws).sort();
  return {
    value,
    low: sorted[Math.floor(0.025 * sorted.length)],
    high: sorted[Math.ceil(0.975 * sorted.length) - 1],
  };
}

/** Column sums of a table under each resampling of its rows. The first entry is the table itself. */
function resampledSums(table: readonly number[][]): Float64Array[] {
  const rows = table.length;
  const columns = table[0].length;
  const values = Float64Array.from(table.flat());
  // The same seed draws the same rows for every system, which is what pairs them.
  const random = new Random('bootstrap');
  return Array.from({ length: RESAMPLES + 1 }, (_, draw) => {
    const sums = new Float64Array(columns);
    for (let i = 0; i < rows; i++) {
      const at = (draw === 0 ? i : random.below(rows)) * columns;
      for (let c = 0; c < columns; c++) sums[c] += values[at + c];
    }
    return sums;
  });
}

/**
 * The mean over seeds in each draw, moved as the mean of other seeds might be. Drawing among so few
 * would understate that, so the moves follow Student's t. Every system gets the same weights, which
 * pairs them by seed.
 */
function acrossSeeds(bySeed: readonly number[][]): number[] {
  const seeds = bySeed.length;
  const means = bySeed[0].map((_, draw) => mean(bySeed.map((figures) => figures[draw])));
  if (seeds === 1) return means;
  const random = new Random('seeds');
  return means.map((figure, draw) => {
    const move = mean(bySeed.map(([own]) => (own - means[0]) * random.normal()));
    const chiSquare = bySeed.slice(1).reduce((sum) => sum + random.normal() ** 2, 0);
    return draw === 0 ? figure : figure + move * Math.sqrt(seeds / chiSquare);
  });
}

/** A system's figures on the test rows, then on each resampling of them. */
export type Draws = Partial<Record<Compared, number[]>>;

/** `runs` holds the same test rows once for each seed; a figure is the mean over them. */
export function drawFigures(runs: readonly (readonly ScoredRow[])[]): Draws {
  const keys = ROW_METRICS.filter((key) => runs[0][0][key] !== undefined);
  const sums = runs.map((rows) =>
    resampledSums(
      rows.map((row) => [...row.bleuCounts, ...keys.map((key) => (row[key] ?? 0) / rows.length)]),
    ),
  );
  const across = (figure: (sums: Float64Array) => number) =>
    acrossSeeds(sums.map((ofRun) => ofRun.map((one) => figure(one))));
  const first = runs[0][0].bleuCounts.length;
  return Object.fromEntries([
    ['sacreBleu', across(sacreBleu)],
    ...keys.map((key, index): [Compared, number[]] => [key, across((row) => row[first + index])]),
  ]);
}

/** The same for a figure that is a plain mean over rows. */
export function drawMeans(runs: readonly (readonly number[])[]): number[] {
  return acrossSeeds(
    runs.map((values) =>
      resampledSums(values.map((value) => [value])).map(([sum]) => sum / values.length),
    ),
  );
}

/** Intervals of one system's figures, or of how far they exceed another's. */
export function intervals(system: Draws, minus?: Draws): Partial<Record<Compared, Interval>> {
  return Object.fromEntries(
    Object.entries(system)
      .filter(([key]) => !minus || key in minus)
      .map(([key, figures]) => {
        const [value, ...draws] = figures.map(
          (figure, draw) => figure - (minus?.[key as Compared]?.[draw] ?? 0),
        );
        return [key, intervalOf(value, draws)];
      }),
  );
}
