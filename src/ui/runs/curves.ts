// Runs' curves as plots: one for each stage, so that a short stage has as much room as a long one.
import { curveRows, type CurveRow } from '../../training/report/curves';
import type { Run } from '../../training/run';
import { smoothed, type Plot, type Point, type Series } from '../charts/series';

const pointsOf = (rows: readonly CurveRow[], name: string) =>
  rows.flatMap((row): Point[] => (row.name === name ? [[row.step, row.value]] : []));

/** A line has the same name and style in every plot. */
export function curvePlots(runs: readonly Run[], smoothing: number): Plot[] {
  const rows = runs.flatMap((run) =>
    curveRows(run).map((row) => ({
      ...row,
      isContrastive: run.stages.some(
        ({ lane, kind }) => lane === row.arm && kind === 'contrastive',
      ),
      line: runs.length > 1 ? `${run.experiment.name}: ${row.arm}` : row.arm,
    })),
  );
  const lines = [
    ...new Set(
      rows
        .toSorted((a, b) => Number(a.isContrastive) - Number(b.isContrastive))
        .map(({ line }) => line),
    ),
  ];
  const stages = Map.groupBy(rows, ({ isContrastive, stage }) => `${isContrastive} ${stage}`);
  return [...stages.values()]
    .sort(([a], [b]) => Number(a.isContrastive) - Number(b.isContrastive))
    .flatMap((ofStage) => {
      const [{ stage, isContrastive }] = ofStage;
      const seriesOf = (curve: string, mark?: 'faint') =>
        Array.from(
          Map.groupBy(ofStage, ({ line }) => line),
          ([name, own]): Series => ({
            name,
            style: lines.indexOf(name),
            mark,
            points: smoothed(pointsOf(own, curve), mark ? smoothing : 0),
          }),
        ).filter(({ points }) => points.length > 0);
      const x = { title: 'step' };
      const loss = {
        title: `${isContrastive ? 'Contrastive' : 'Generation'} loss: ${stage}`,
        x,
        y: { title: isContrastive ? 'loss' : 'nats per token' },
        series: [...seriesOf('validation loss'), ...seriesOf('training loss', 'faint')],
      };
      const active = {
        title: `Triplets still active: ${stage}`,
        x,
        y: { title: 'share' },
        series: seriesOf('active triplets', 'faint'),
      };
      return [loss, active].filter(({ series }) => series.length > 0);
    });
}
