// The counts that both BLEUs start from.

export const ORDERS = [1, 2, 3, 4];

/** For each order, how many of the prediction's n-grams the reference has, each used once. */
export function clippedMatches(
  prediction: readonly string[],
  reference: readonly string[],
): number[] {
  const matches = ORDERS.map(() => 0);
  const unused = new Map<string, number>();
  const eachGram = (words: readonly string[], visit: (gram: string, order: number) => boolean) => {
    for (let start = 0; start < words.length; start++) {
      let gram = '';
      for (let n = 0; n < ORDERS.length && start + n < words.length; n++) {
        if (!visit((gram += `${words[start + n]} `), n)) break;
      }
    }
  };
  const predicted = new Set(prediction);
  eachGram(
    reference.map((word) => (predicted.has(word) ? word : '')),
    (gram) => {
      if (gram === ' ' || gram.endsWith('  ')) return false;
      unused.set(gram, (unused.get(gram) ?? 0) + 1);
      return true;
    },
  );
  eachGram(prediction, (gram, order) => {
    const left = unused.get(gram);
    if (left) {
      unused.set(gram, left - 1);
      matches[order]++;
    }
    return left !== undefined;
  });
  return matches;
}

export const gramCount = (length: number, order: number): number => Math.max(0, length - order + 1);

export const splitAtSpaces = (text: string): string[] => text.match(/\P{White_Space}+/gu) ?? [];
