// A run's loss curves, with the stages of each arm laid end to end.
import type { Run, StageView } from '../../training/run';
import { colourOf, type Series } from '../parts/chart';

export interface Curves {
  series: Series[];
  rules: { at: number; label: string }[];
}

function lanesOf(run: Run, kind: StageView['kind']): [string, StageView[]][] {
  const stages = run.stages.filter((stage) => stage.kind === kind && stage.history);
  if (kind === 'contrastive')
    return stages.map((stage) => [stage.lane.replace('Encoders', stage.title), [stage]]);
  return [...new Set(stages.map(({ lane }) => lane))].map((lane) => [
    lane,
    stages.filter((stage) => stage.lane === lane),
  ]);
}

/** The solid line is the validation loss, and the faint one the training loss. */
export function lossCurves(runs: readonly Run[], kind: 'generative' | 'contrastive'): Curves {
  const curves: Curves = { series: [], rules: [] };
  const lanes = runs.flatMap((run) =>
    lanesOf(run, kind).map(([name, stages]) => ({
      name: runs.length > 1 ? `${run.experiment.name}: ${name}` : name,
      stages,
    })),
  );
  lanes.forEach(({ name, stages }, index) => {
    const starts = stages.map((_, at) =>
      stages.slice(0, at).reduce((sum, { total }) => sum + total, 0),
    );
    const joined = (key: 'curve' | 'validations') =>
      stages.flatMap(({ history }, at) =>
        (history?.[key] ?? []).map(({ step, loss }): [number, number] => [starts[at] + step, loss]),
      );
    curves.series.push(
      { name: '', colour: colourOf(index), points: joined('curve'), mark: 'faint' },
      { name, colour: colourOf(index), points: joined('validations') },
    );
    stages.forEach(({ title }, at) => {
      if (at > 0 && !curves.rules.some((rule) => rule.at === starts[at]))
        curves.rules.push({ at: starts[at], label: title });
    });
  });
  return curves;
}

export function activeTriplets(run: Run): Series[] {
  const isTriplet = ({ title }: StageView) =>
    run.experiment.encoders.some(
      ({ name, objective }) => name === title && objective !== 'code-summary',
    );
  return lanesOf(run, 'contrastive').flatMap(([name, [stage]], index) =>
    isTriplet(stage)
      ? [
          {
            name,
            colour: colourOf(index),
            points: (stage.history?.curve ?? []).map(({ step, active = 0 }): [number, number] => [
              step,
              100 * active,
            ]),
          },
        ]
      : [],
  );
}
