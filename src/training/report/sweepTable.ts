// The runs of a sweep in one table, with each arm's best point chosen on validation data.
import type { Interval } from '../../metrics/bootstrap';
import type { SelectBy } from '../experiment/schema';
import { describeValue } from '../experiment/setting';
import { pointsOf, type Settings } from '../experiment/sweep';
import type { ArmReport, Report } from './report';
import { withRange, type TextTable } from './tables';

export const CRITERIA: Record<SelectBy, { title: string; digits: number }> = {
  rougeL: { title: 'ROUGE-L', digits: 4 },
  smoothedBleu: { title: 'smoothed BLEU-4', digits: 2 },
  retrievalMrr: { title: 'retrieval MRR', digits: 3 },
  loss: { title: 'loss', digits: 3 },
};

export interface SweepRow {
  index: number;
  settings: Settings;
  arm: ArmReport;
  /** Its figures on the validation split. */
  validation: Record<SelectBy, number>;
  /** Whether no other point does better for its arm. The first of equals is taken. */
  isBest: boolean;
}

/** In the order of the grid. The reports must be of one sweep. */
export function sweepRows(reports: readonly Report[]): SweepRow[] {
  const rows = reports
    .flatMap(({ experiment: { sweepPoint }, arms }) =>
      arms.flatMap((arm) =>
        sweepPoint && arm.validation
          ? {
              index: sweepPoint.index,
              settings: pointsOf(sweepPoint.grid)[sweepPoint.index],
              arm,
              validation: { ...arm.validation, loss: arm.finalLoss },
            }
          : [],
      ),
    )
    .sort((a, b) => a.index - b.index);
  const { selectBy } = reports[0].experiment;
  const merit = ({ validation }: Pick<SweepRow, 'validation'>) =>
    selectBy === 'loss' ? -validation.loss : validation[selectBy];
  const best = [...Map.groupBy(rows, ({ arm }) => arm.name).values()].map(
    (ofArm) => ofArm.toSorted((a, b) => merit(b) - merit(a))[0],
  );
  return rows.map((row) => ({ ...row, isBest: best.includes(row) }));
}

/** These decide which rows are held out, or what their references are. */
const CHANGES_ROWS = /^data($|\.(?!train$|sourceTokens$|targetTokens$))/;

export function sweepTable(reports: readonly Report[]): TextTable {
  const [{ experiment }] = reports;
  const { name = '', grid = {} } = experiment.sweepPoint ?? {};
  const { title, digits } = CRITERIA[experiment.selectBy];
  const paths = Object.keys(grid);
  const tested = (['rougeL', 'smoothedBleu', 'retrievalMrr'] as const).map((key) => ({
    title: `Test ${CRITERIA[key].title}`,
    cellOf: (intervals: Partial<Record<string, Interval>>) =>
      withRange(intervals[key], CRITERIA[key].digits),
  }));
  const size = pointsOf(grid).length;
  const notes = [
    `Each arm's best point is chosen by validation ${title}, and the test rows have no say.`,
    'Brackets are 95% bootstrap intervals.',
    reports.length < size && `Only ${reports.length} of its ${size} points have finished.`,
    paths.some((path) => CHANGES_ROWS.test(path)) &&
      'Warning: a swept setting may change the held-out rows, so the points may not be comparable.',
  ];
  return {
    title: `Sweep: ${name}`,
    header: ['Arm', ...paths, `Validation ${title}`, 'Best', ...tested.map((one) => one.title)],
    rows: sweepRows(reports).map(({ arm, settings, validation, isBest }) => [
      arm.name,
      ...paths.map((path) => describeValue(settings[path])),
      validation[experiment.selectBy].toFixed(digits),
      isBest ? 'best' : '',
      ...tested.map(({ cellOf }) => cellOf(arm.intervals)),
    ]),
    note: notes.filter(Boolean).join(' '),
    figures: true,
  };
}
