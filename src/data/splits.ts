// Divides pairs so that a model is never scored on a project or file that it learned from.
import { deriveSeed } from '../engine/random';
import type { Pair } from './pairs';
import type { SplitName } from './rows';

export type Splits = Record<SplitName, Pair[]>;
/** `source` means that the data came already split. */
export type SplitUnit = 'source' | 'project' | 'file' | 'function';

export const SPLIT_NAMES = ['train', 'validation', 'test'] as const;

const UNITS: [SplitUnit, (pair: Pair, index: number) => string][] = [
  ['project', ({ project }) => project],
  ['file', ({ project, path }) => `${project}\n${path}`],
  ['function', (_, index) => String(index)],
];

type Wanted = Record<'validation' | 'test', number>;

type HeldOut = keyof Wanted;

/**
 * A held-out split aims at a tenth of the rows, or at four times what will be drawn from it if that
 * is less. It may end with half to twice its aim.
 */
function splitGroups(
  groups: Map<string, Pair[]>,
  heldOut: readonly HeldOut[],
  aimOf: (name: HeldOut) => number,
  seed: number,
): Splits | undefined {
  const splits: Splits = { train: [], validation: [], test: [] };
  const ordered = Array.from(groups, ([key, pairs]) => ({
    pairs,
    rank: deriveSeed(seed, key),
  })).sort((a, b) => a.rank - b.rank);
  for (const { pairs } of ordered) {
    const room = heldOut.find(
      (name) =>
        splits[name].length < aimOf(name) && splits[name].length + pairs.length <= 2 * aimOf(name),
    );
    for (const pair of pairs) splits[room ?? 'train'].push(pair);
  }
  return splits.train.length > 0 && heldOut.every((name) => splits[name].length >= aimOf(name) / 2)
    ? splits
    : undefined;
}

/**
 * Rows that the data marks as held out stay so. A split that it lacks is taken from the training
 * part, by the largest unit that divides that.
 */
export function splitPairs(
  pairs: readonly Pair[],
  { seed, ...wanted }: Wanted & { seed: number },
): { splits: Splits; unit: SplitUnit } {
  const marked = (name: SplitName) => pairs.filter(({ split = 'train' }) => split === name);
  const given: Splits = {
    train: marked('train'),
    validation: marked('validation'),
    test: marked('test'),
  };
  if (given.train.length === 0 && pairs.length > 0)
    throw new Error(
      "Every row is marked as validation or test, by a column or by its file's name, so there is nothing to train on. Add training data.",
    );
  const missing = (['test', 'validation'] as const).filter((name) => given[name].length === 0);
  if (missing.length === 0) return { splits: given, unit: 'source' };

  const tenth = Math.max(1, given.train.length / 10);
  for (const [unit, keyOf] of UNITS) {
    const groups = new Map<string, Pair[]>();
    given.train.forEach((pair, index) => {
      const key = keyOf(pair, index);
      if (!groups.get(key)?.push(pair)) groups.set(key, [pair]);
    });
    const drawn =
      splitGroups(groups, missing, (name) => Math.min(tenth, 4 * wanted[name]), seed) ??
      splitGroups(groups, missing, () => tenth, seed);
    if (!drawn) continue;
    const pick = (name: HeldOut) => (missing.includes(name) ? drawn : given)[name];
    return {
      splits: { train: drawn.train, validation: pick('validation'), test: pick('test') },
      unit,
    };
  }
  throw new Error(
    `The data has ${given.train.length} documented functions to divide, and a run needs at least ${1 + missing.length}. Add more to data.source.`,
  );
}
