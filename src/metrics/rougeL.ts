// ROUGE-L F1, 0 to 1, as rouge-score computes it without stemming. It rewards the right words in
// the right order with gaps allowed, which suits short summaries; it is the thesis's headline.

const wordsOf = (text: string) => text.toLowerCase().match(/[a-z0-9]+/g) ?? [];

export function rougeL(prediction: string, reference: string): number {
  const a = wordsOf(prediction);
  const b = wordsOf(reference);
  const longest = new Int32Array(b.length + 1);
  for (const word of a) {
    for (let j = 0, diagonal = 0; j < b.length; j++) {
      const above = longest[j + 1];
      longest[j + 1] = word === b[j] ? diagonal + 1 : Math.max(above, longest[j]);
      diagonal = above;
    }
  }
  return (2 * longest[b.length]) / Math.max(1, a.length + b.length);
}
