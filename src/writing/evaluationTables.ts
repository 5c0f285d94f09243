// An evaluation as tables of text. It loads no engine, so the command line may use it.
import { metricsTable, REFERENCES, type TextTable } from '../training/report/tables';
import type { Evaluation, Scores } from './evaluate';

export function evaluationTables(name: string, evaluation: Evaluation): TextTable[] {
  const { metrics, parameters, calibration, withheld, target } = evaluation;
  const table = (title: string, scores: Scores, note: string) =>
    metricsTable(title, [{ name, ...scores }, ...scores.baselines], note);
  const offered = Object.values(withheld).reduce((left, count) => left - count, metrics.n);
  const tables = [
    table(
      'Scores',
      evaluation,
      `${metrics.n} functions, scored against the ${REFERENCES[target]}. Brackets are 95% bootstrap intervals, and length is in tokens.`,
    ),
  ];
  if (parameters)
    tables.push(
      table(
        'Parameters',
        parameters,
        `${parameters.metrics.n} descriptions, scored against the real ones.`,
      ),
    );
  tables.push({
    title: 'By confidence',
    header: ['Confidence', 'Functions', 'ROUGE-L'],
    rows: calibration.map(({ from, to, n, rougeL }) => [
      `${from.toFixed(2)} to ${to.toFixed(2)}`,
      String(n),
      rougeL.toFixed(4),
    ]),
    note: `${offered} of the ${metrics.n} summaries would be offered.`,
    figures: true,
  });
  return tables;
}
