// Turns a documented function into a (code, summary) pair, or says why it makes none.
import type { FunctionRow, Origin } from './rows';
import { collapseSpace, firstParagraph } from './text';

export interface Pair extends Origin {
  name: string;
  code: string;
  summary: string;
}

export const TARGETS = ['first-paragraph', 'whole-docstring'] as const;
export type Target = (typeof TARGETS)[number];

/** Counts of rows left out, by reason. */
export type Dropped = Record<string, number>;

export function countDrop(dropped: Dropped, reason: string, count = 1): void {
  if (count > 0) dropped[reason] = (Object.hasOwn(dropped, reason) ? dropped[reason] : 0) + count;
}

export function pairOf(row: FunctionRow, target: Target): Pair | string {
  const { project, path, name, code, split } = row;
  const docstring = row.docstring ?? row.summary;
  if (!docstring?.trim()) return 'no docstring';
  const summary =
    target === 'whole-docstring'
      ? collapseSpace(docstring)
      : (row.summary ?? firstParagraph(docstring));
  return /\p{L}/u.test(summary)
    ? { project, path, name, code, summary, split }
    : 'no summary in the docstring';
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
