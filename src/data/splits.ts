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

/**
 * A held-out split aims at a tenth of the rows, or at four times what will be drawn from it if that
 * is less. It may end with half to twice its aim.
 */
function splitGroups(
  groups: Map<string, Pair[]>,
  aimOf: (name: keyof Wanted) => number,
  seed: number,
): Splits | undefined {
  const splits: Splits = { train: [], validation: [], test: [] };
  const heldOut = ['test', 'validation'] as const;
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

/** Uses the data's own splits if it has all three, and otherwise the largest unit that divides it. */
export function splitPairs(
  pairs: readonly Pair[],
  { seed, ...wanted }: Wanted & { seed: number },
): { splits: Splits; unit: SplitUnit } {
  const [train, validation, test] = SPLIT_NAMES.map((name) =>
    pairs.filter(({ split = 'train' }) => split === name),
  );
  if (train.length > 0 && validation.length > 0 && test.length > 0)
    return { splits: { train, validation, test }, unit: 'source' };

  for (const [unit, keyOf] of UNITS) {
    const groups = new Map<string, Pair[]>();
    pairs.forEach((pair, index) => {
      const key = keyOf(pair, index);
      if (!groups.get(key)?.push(pair)) groups.set(key, [pair]);
    });
    const tenth = Math.max(1, pairs.length / 10);
    const splits =
      splitGroups(groups, (name) => Math.min(tenth, 4 * wanted[name]), seed) ??
      splitGroups(groups, () => tenth, seed);
    if (splits) return { splits, unit };
  }
  throw new Error(`The data has ${pairs.length} documented functions, and a run needs at least 3.`);
}
