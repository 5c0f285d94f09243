// Tells how many suggestions were left out, and why. It loads no engine, so the page and the command line may use it.
import { countDrop, type Dropped } from '../data/pairs';
import type { Draft } from './drafting';

export function countWithheld(drafts: readonly Pick<Draft, 'withheld'>[]): Dropped {
  const counts: Dropped = {};
  for (const { withheld } of drafts) if (withheld) countDrop(counts, withheld);
  return counts;
}

export function describeWithheld(drafts: readonly Pick<Draft, 'withheld'>[]): string | undefined {
  const counts = Object.entries(countWithheld(drafts)).sort((a, b) => b[1] - a[1]);
  if (counts.length === 0) return undefined;
  return `Left out ${counts.map(([reason, count]) => `${count} for ${reason}`).join('; ')}.`;
}
