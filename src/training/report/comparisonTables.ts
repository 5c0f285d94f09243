// What comparing runs gives, and its tables. It loads no metric, so the page may use it.
import type { Metrics } from '../../metrics/scores';
import type { Intervals, Report, TestRow } from './report';
import { differencesTable, metricsTable, type TextTable } from './tables';

export interface RunComparison {
  systems: { name: string; metrics: Metrics; spread?: Metrics; intervals: Intervals }[];
  differences: Report['differences'];
  /** Those in common, with an output for each system and seed. */
  rows: TestRow[];
  /** How many test rows each run has of its own. */
  sizes: number[];
}

export function comparisonTables({
  systems,
  differences,
  rows,
  sizes,
}: RunComparison): TextTable[] {
  const note = `${rows.length} test functions in common, of ${sizes.join(', ')}. Brackets are 95% bootstrap intervals, and length is in words.`;
  return [metricsTable('Scores', systems, note), differencesTable({ differences })];
}
