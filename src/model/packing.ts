// Batches hold real tokens end to end, with no padding.
import type { Matrix, Span } from '../engine/matrix';

export type Tokens = readonly number[];

export interface Packed {
  ids: Int32Array;
  positionIds: Int32Array;
  spans: Span[];
}

/** What a forward pass reads. In decoding, the ids are on the device already. */
export interface Inputs {
  ids: Int32Array | Matrix;
  positionIds: Int32Array;
}

export const countTokens = (sequences: readonly Tokens[]): number =>
  sequences.reduce((sum, { length }) => sum + length, 0);

export function pack(sequences: readonly Tokens[]): Packed {
  const ids = new Int32Array(countTokens(sequences));
  const positionIds = new Int32Array(ids.length);
  let at = 0;
  const spans = sequences.map((sequence) => {
    const start = at;
    ids.set(sequence, start);
    for (let i = 0; i < sequence.length; i++) positionIds[at++] = i;
    return { start, length: sequence.length };
  });
  return { ids, positionIds, spans };
}

/** Cuts items, in order, into groups of at most `budget` tokens. A longer item goes alone. */
export function groupByTokens<Item>(
  items: readonly Item[],
  tokensOf: (item: Item) => number,
  budget: number,
): Item[][] {
  const groups: Item[][] = [];
  let used = 0;
  for (const item of items) {
    used += tokensOf(item);
    if (used > budget || groups.length === 0) {
      groups.push([]);
      used = tokensOf(item);
    }
    groups[groups.length - 1].push(item);
  }
  return groups;
}
