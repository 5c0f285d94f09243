// Learns a byte-level BPE vocabulary in RoBERTa's format. The tokenizers library runs it, but cannot learn it.

export interface Vocabulary {
  vocab: Record<string, number>;
  /** Each is two tokens with a space between, in order of priority. */
  merges: string[];
}

export const SPECIAL_TOKENS = ['<s>', '<pad>', '</s>', '<unk>'];

/** GPT-2's printable stand-in for each byte. */
const BYTE_SYMBOLS = (() => {
  let next = 256;
  const printable = (byte: number) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  return Array.from({ length: 256 }, (_, byte) =>
    String.fromCharCode(printable(byte) ? byte : next++),
  );
})();

export const SMALLEST_VOCABULARY = SPECIAL_TOKENS.length + BYTE_SYMBOLS.length;

/** The pieces that no merge crosses. */
const PIECE = /'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+/gu;
const PAIR = 2 ** 20;

interface Word {
  symbols: number[];
  count: number;
}

class PairCounts {
  readonly pairs = new Map<number, { count: number; words: Word[] }>();
  /** Every pair that has reached `floor`. The best is sought among these alone. */
  private leaders = new Set<number>();
  private floor = Infinity;

  add(word: Word, sign: 1 | -1, newSymbol?: number): void {
    const { symbols, count } = word;
    for (let i = 1; i < symbols.length; i++) {
      const key = symbols[i - 1] * PAIR + symbols[i];
      let pair = this.pairs.get(key);
      if (!pair) this.pairs.set(key, (pair = { count: 0, words: [] }));
      pair.count += sign * count;
      if (
        sign < 0 ||
        (newSymbol !== undefined && symbols[i - 1] !== newSymbol && symbols[i] !== newSymbol)
      )
        continue;
      if (pair.words.at(-1) !== word) pair.words.push(word);
      if (pair.count >= this.floor) this.leaders.add(key);
    }
  }

  /** The most frequent pair that occurs at least twice; of equals, the one with the lowest ids. */
  best(): number | undefined {
    let best = -1;
    let most = 0;
    for (const key of this.leaders) {
      const count = this.pairs.get(key)?.count ?? 0;
      if (count < this.floor) this.leaders.delete(key);
      else if (count > most || (count === most && key < best)) [best, most] = [key, count];
    }
    if (best >= 0) return best;
    for (const { count } of this.pairs.values()) most = Math.max(most, count);
    if (most < 2) return undefined;
    this.floor = Math.max(2, Math.floor(0.8 * most));
    this.leaders = new Set(
      [...this.pairs].filter(([, { count }]) => count >= this.floor).map(([key]) => key),
    );
    return this.best();
  }
}

function countWords(texts: Iterable<string>): Word[] {
  const counts = new Map<string, number>();
  for (const text of texts)
    for (const piece of text.match(PIECE) ?? []) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  const encoder = new TextEncoder();
  return Array.from(counts, ([piece, count]) => ({
    symbols: Array.from(
      encoder.encode(piece.slice(0, 100)),
      (byte) => byte + SPECIAL_TOKENS.length,
    ),
    count,
  }));
}

/** The vocabulary is smaller than `size` if the texts run out of repeated pairs. */
export function learnVocabulary(texts: Iterable<string>, size: number): Vocabulary {
  const tokens = [...SPECIAL_TOKENS, ...BYTE_SYMBOLS];
  const ids = new Map(tokens.map((token, id) => [token, id]));
  const merges: string[] = [];
  const counts = new PairCounts();
  for (const word of countWords(texts)) counts.add(word, 1);

  for (let key; tokens.length < size && (key = counts.best()) !== undefined;) {
    const left = Math.floor(key / PAIR);
    const right = key % PAIR;
    const token = tokens[left] + tokens[right];
    const id = ids.get(token) ?? tokens.push(token) - 1;
    ids.set(token, id);
    merges.push(`${tokens[left]} ${tokens[right]}`);
    for (const word of counts.pairs.get(key)?.words ?? []) {
      counts.add(word, -1);
      const { symbols } = word;
      for (let i = 1; i < symbols.length; i++) {
        if (symbols[i - 1] === left && symbols[i] === right) symbols.splice(i - 1, 2, id);
      }
      counts.add(word, 1, id);
    }
    counts.pairs.delete(key);
  }
  return { vocab: Object.fromEntries(ids), merges };
}
