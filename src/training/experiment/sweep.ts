// A sweep is an experiment with a grid of values. Each point of the grid is a run of its own.
import { isFields } from '../../data/sources/jsonShapes';
import { messageOf } from '../../errors';
import { resolveExperiment } from './resolve';
import { LONGEST_NAME, type Experiment, type Grid } from './schema';
import { describeValue, withSetting } from './setting';

const MOST_POINTS = 256;

export type Settings = Record<string, unknown>;

export const isSweep = ({ sweep }: Experiment): boolean => Object.keys(sweep).length > 0;

/** The last path varies fastest. */
export function pointsOf(grid: Grid): Settings[] {
  const size = Object.values(grid).reduce((product, { length }) => product * length, 1);
  if (size > MOST_POINTS)
    throw new Error(`The sweep has ${size} points, and the most is ${MOST_POINTS}.`);
  let points: Settings[] = [{}];
  for (const [path, values] of Object.entries(grid))
    points = points.flatMap((point) => values.map((value) => ({ ...point, [path]: value })));
  return points;
}

/** A path that is set is no longer swept. */
export function withSettings(experiment: Experiment, settings: Settings): Experiment {
  const sweep = Object.entries(experiment.sweep).filter(([path]) => !Object.hasOwn(settings, path));
  let changed: unknown = { ...experiment, sweep: Object.fromEntries(sweep) };
  for (const [path, value] of Object.entries(settings)) changed = withSetting(changed, path, value);
  return resolveExperiment(changed);
}

export const describePoint = (settings: Settings): string =>
  Object.entries(settings)
    .map(([path, value]) => `${path.split('.').at(-1)} ${describeValue(value)}`)
    .join(', ');

/** The experiment of each run. One that is no sweep has a single run. All are checked before any starts. */
export function expandSweep(experiment: Experiment): Experiment[] {
  if (!isSweep(experiment)) return [experiment];
  const { name, sweep: grid } = experiment;
  return pointsOf(grid).map((settings, index) => {
    try {
      const point = withSettings(experiment, settings);
      const described = `${name}, ${describePoint(settings)}`;
      const numbered = `${name.slice(0, LONGEST_NAME - 12)}, point ${index + 1}`;
      return {
        ...point,
        name: described.length > LONGEST_NAME ? numbered : described,
        sweepPoint: { name, grid, index },
      };
    } catch (cause) {
      throw new Error(`In the sweep, at ${describePoint(settings)}: ${messageOf(cause)}`, {
        cause,
      });
    }
  });
}

/** The sweep that a run belongs to, with the grid's first values in place. */
export function sweepOf(point: Experiment): Experiment | undefined {
  if (!point.sweepPoint) return undefined;
  const { name, grid } = point.sweepPoint;
  return { ...withSettings(point, pointsOf(grid)[0]), name, sweep: grid, sweepPoint: null };
}

/** The same for two experiments that compute the same. Where imported data lay makes no difference. */
export const experimentKey = (experiment: Experiment | undefined): string =>
  JSON.stringify(experiment ?? null, (key, value: unknown) =>
    key === 'from' && isFields(value) ? undefined : value,
  );
