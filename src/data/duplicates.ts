// Finds copies and near copies of code, by MinHash over runs of three tokens.
import { hash32 } from '../engine/random';

/** Two functions are near copies when this share of their runs is common (Jaccard). */
export const NEAR_COPY = 0.8;
/** With these, 99.8% of pairs at that threshold meet in some band. */
const BANDS = 12;
const BAND_ROWS = 4;
const MULTIPLIERS = Int32Array.from(
  { length: BANDS * BAND_ROWS },
  (_, index) => hash32(index + 1) | 1,
);

/** Calls back with a hash of each word or symbol. White space only separates. */
function eachToken(code: string, visit: (hash: number) => void): void {
  let word = 0;
  for (let i = 0; i <= code.length; i++) {
    const c = i < code.length ? code.charCodeAt(i) : 32;
    if (c > 127 || c === 95 || (c >= 48 && c <= 57) || ((c | 32) >= 97 && (c | 32) <= 122)) {
      word = Math.imul(word ^ c, 0x01000193) + 1;
      continue;
    }
    if (word !== 0) visit(word);
    if (c > 32) visit(c);
    word = 0;
  }
}

/** Sorted, distinct hashes of each run of three tokens. */
export function shinglesOf(code: string): Int32Array {
  const hashes: number[] = [];
  let first = 0;
  let second = 0;
  eachToken(code, (token) => {
    hashes.push(hash32(Math.imul(first, 961) + Math.imul(second, 31) + token));
    [first, second] = [second, hash32(token)];
  });
  return Int32Array.from(hashes)
    .sort()
    .filter((hash, i, all) => i === 0 || hash !== all[i - 1]);
}

/** Of two sorted sets. */
export function jaccard(a: Int32Array, b: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) shared++;
    if (a[i] <= b[j]) i++;
    else j++;
  }
  return shared / (a.length + b.length - shared || 1);
}

/** 52 bits that are the same for code with the same tokens. The code cannot be read back from them. */
export function fingerprint(code: string): number {
  let low = 1;
  let high = 2;
  eachToken(code, (token) => {
    low = hash32(low + token);
    high = hash32(Math.imul(high, 31) ^ token);
  });
  return (high >>> 12) * 2 ** 32 + low;
}

function bandsOf(shingles: Int32Array): number[] {
  return Array.from({ length: BANDS }, (_, band) => {
    let key = band;
    for (let row = 0; row < BAND_ROWS; row++) {
      const multiplier = MULTIPLIERS[band * BAND_ROWS + row];
      let least = 0x7fffffff;
      for (let i = 0; i < shingles.length; i++)
        least = Math.min(least, Math.imul(shingles[i], multiplier));
      key = hash32(key + least) >> 2;
    }
    return key;
  });
}

/** Returns a test of whether some code is a copy or near copy of any of `codes`. */
export function copyDetector(codes: readonly string[]): (code: string) => boolean {
  const buckets = new Map<number, Int32Array[]>();
  for (const shingles of codes.map(shinglesOf)) {
    for (const key of bandsOf(shingles)) {
      if (!buckets.get(key)?.push(shingles)) buckets.set(key, [shingles]);
    }
  }
  return (code) => {
    const shingles = shinglesOf(code);
    return bandsOf(shingles).some((key) =>
      buckets.get(key)?.some((other) => jaccard(shingles, other) >= NEAR_COPY),
    );
  };
}
