// A sweep's figure against one of its settings, with a line for each arm and each value of the others.
import type { Grid, SelectBy } from '../../training/experiment/schema';
import { describeValue } from '../../training/experiment/setting';
import { describePoint } from '../../training/experiment/sweep';
import { CRITERIA, type SweepRow } from '../../training/report/sweepTable';
import type { Plot, Point, Series } from '../charts/series';

export function sweepPlot(
  rows: readonly SweepRow[],
  grid: Grid,
  path: string,
  metric: SelectBy,
  split: 'validation' | 'test',
): Plot {
  const labels = grid[path].map(describeValue);
  const lineOf = ({ arm, settings }: SweepRow) => {
    const others = Object.entries(settings).filter(([other]) => other !== path);
    return [arm.name, describePoint(Object.fromEntries(others))].filter(Boolean).join(', ');
  };
  const lines = [...Map.groupBy(rows, lineOf)];
  const series = lines.flatMap(([name, own], style): Series[] => {
    const placed = own.map(({ settings, validation, arm }) => ({
      at: labels.indexOf(describeValue(settings[path])),
      value: validation[metric],
      interval: split === 'test' && metric !== 'loss' ? arm.intervals[metric] : undefined,
    }));
    return [
      {
        name,
        style,
        points: placed.map(({ at, value, interval }): Point => [at, interval?.value ?? value]),
      },
      ...placed.flatMap(({ at, interval }): Series[] =>
        interval
          ? [
              {
                name,
                style,
                mark: 'interval',
                points: [interval.low, interval.value, interval.high].map((value) => [at, value]),
              },
            ]
          : [],
      ),
    ];
  });
  const title = `${split === 'test' ? 'Test' : 'Validation'} ${CRITERIA[metric].title}`;
  return { title, x: { title: path, labels }, y: { title: CRITERIA[metric].title }, series };
}
