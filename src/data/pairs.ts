// Turns a documented function into a (code, summary) pair, or says why it makes none.
import type { Subject } from '../python/functions';
import type { Descriptions } from '../python/places';
import { readDescriptions } from '../python/sections';
import type { FunctionRow, Origin } from './rows';
import { collapseSpace, firstParagraph } from './text';

export interface Pair extends Origin, Subject {
  name: string;
  summary: string;
  /** Only with the target `sections`, as are a context and a scope. */
  descriptions?: Descriptions;
}

export const TARGETS = ['first-paragraph', 'whole-docstring', 'sections'] as const;
export type Target = (typeof TARGETS)[number];

/** Counts of rows left out, by reason. */
export type Dropped = Record<string, number>;

export function countDrop(dropped: Dropped, reason: string, count = 1): void {
  if (count > 0) dropped[reason] = (Object.hasOwn(dropped, reason) ? dropped[reason] : 0) + count;
}

export function pairOf(row: FunctionRow, target: Target): Pair | string {
  const { project, path, name, code, split, context, scope } = row;
  if (scope && target !== 'sections') return `a ${scope}, and the model reads only functions`;
  const docstring = row.docstring ?? row.summary;
  if (!docstring?.trim()) return 'no docstring';
  const summary =
    target === 'whole-docstring'
      ? collapseSpace(docstring)
      : (row.summary ?? firstParagraph(docstring));
  if (!/\p{L}/u.test(summary)) return 'no summary in the docstring';
  const pair = { project, path, name, code, summary, split, language: row.language };
  if (target !== 'sections') return pair;
  return { ...pair, context, scope, descriptions: readDescriptions(docstring) };
}

export function pairsOf(
  rows: readonly FunctionRow[],
  target: Target,
  dropped: Dropped = {},
): Pair[] {
  return rows.flatMap((row) => {
    const pair = pairOf(row, target);
    if (typeof pair !== 'string') return [pair];
    countDrop(dropped, pair);
    return [];
  });
}
