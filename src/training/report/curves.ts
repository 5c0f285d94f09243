// A run's curves as rows of one figure each.
import type { Run } from '../run';

export interface CurveRow {
  /** Or for a contrastive stage, "Encoders". With several seeds, the seed follows. */
  arm: string;
  stage: string;
  /** Counted within the stage. */
  step: number;
  name: string;
  value: number;
}

export const CURVE_COLUMNS = ['run', 'arm', 'stage', 'step', 'name', 'value'];

/** The rows of each curve are in the order of their steps. */
export function curveRows({ stages, experiment }: Run): CurveRow[] {
  return stages.flatMap(({ lane: arm, title: stage, kind, history }) => {
    const { curve = [], validations = [] } = history ?? {};
    const hasTriplets =
      kind === 'contrastive' &&
      experiment.encoders.some(
        ({ name, objective }) => name === stage && objective !== 'code-summary',
      );
    const row = (name: string, step: number, value: number) => ({ arm, stage, step, name, value });
    return [
      ...curve.map(({ step, loss }) => row('training loss', step, loss)),
      ...validations.map(({ step, loss }) => row('validation loss', step, loss)),
      ...(hasTriplets
        ? curve.map(({ step, active = 0 }) => row('active triplets', step, active))
        : []),
    ];
  });
}

export const curveCells = (run: string, rows: readonly CurveRow[]): string[][] =>
  rows.map(({ arm, stage, step, name, value }) => [run, arm, stage, `${step}`, name, `${value}`]);
