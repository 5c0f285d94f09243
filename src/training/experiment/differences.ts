// Which settings differ between experiments, and where one departs from the thesis.
import { isFields } from '../../data/sources/jsonShapes';
import { resolveExperiment } from './resolve';
import type { Experiment } from './schema';

/** Every setting by its path. Stages are known by name, so that reordering moves nothing else. */
export function flatten(value: unknown, path = ''): [string, string][] {
  const join = (key: string) => (path ? `${path}.${key}` : key);
  if (Array.isArray(value) && value.every(isFields)) {
    const names = value.map(({ name }) => String(name));
    return [
      [path, names.join(', ') || 'none'],
      ...value.flatMap((stage, index) => flatten(stage, join(names[index]))),
    ];
  }
  if (isFields(value) && !path.endsWith('source')) {
    return Object.entries(value).flatMap(([key, inner]) =>
      key === 'name' || key === 'sweepPoint' ? [] : flatten(inner, join(key)),
    );
  }
  // An imported data set is told by its name and hash, and not by where its files lay.
  const shown = isFields(value) && 'dataset' in value ? { ...value, from: undefined } : value;
  return [[path, typeof shown === 'string' ? shown : JSON.stringify(shown)]];
}

/** `values` has one entry for each experiment, undefined where it lacks the setting. */
export function differences(
  experiments: readonly Experiment[],
): { path: string; values: (string | undefined)[] }[] {
  const tables = experiments.map((experiment) => new Map(flatten(experiment)));
  return [...new Set(tables.flatMap((table) => [...table.keys()]))]
    .map((path) => ({ path, values: tables.map((table) => table.get(path)) }))
    .filter(({ values }) => values.some((value) => value !== values[0]));
}

const FIXED_BY_THESIS =
  /^(data\.(source|train|validation|sourceTokens|targetTokens)|model\.pretrained|encoders|encoders\..*\.(from|objective|source)|arms.*|schedule|schedule\..*\.(unfreezeTopLayers|contrastiveWeight|optimizer|learningRate)|decoding\..*)$/;

/** Whether the thesis states this setting, as opposed to leaving it to us. */
export const isFixedByThesis = (path: string): boolean => FIXED_BY_THESIS.test(path);

export interface Departure {
  path: string;
  thesis: string;
  here: string;
}

export function departuresFromThesis(experiment: Experiment): Departure[] {
  return differences([resolveExperiment('thesis'), experiment]).flatMap(
    ({ path, values: [thesis, here] }) =>
      isFixedByThesis(path) && thesis !== undefined && here !== undefined
        ? [{ path, thesis, here: here === 'null' ? 'none' : here }]
        : [],
  );
}
