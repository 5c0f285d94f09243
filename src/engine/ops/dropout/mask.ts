// Dropout masks are never stored: each decision is a hash of a seed, a row and a column, and is the
// same on both backends and in both directions.
import { hash32 } from '../../random';

export interface DropoutMask {
  seed: number;
  /** A value is dropped when its 32-bit hash is below this. */
  threshold: number;
  /** What the kept values are multiplied by. */
  keepScale: number;
}

export function dropoutMask(rate: number, seed: number): DropoutMask {
  return { seed, threshold: Math.floor(rate * 2 ** 32), keepScale: 1 / (1 - rate) };
}

/** Writes the first `columns` factors of one row of a mask: 0 or `keepScale`, and 1 with no mask. */
export function maskRow(
  mask: DropoutMask | undefined,
  row: number,
  columns: number,
  out: Float32Array,
): void {
  if (!mask) {
    out.fill(1, 0, columns);
    return;
  }
  const { threshold, keepScale } = mask;
  const rowSeed = hash32(mask.seed ^ hash32(row)) | 0;
  for (let c = 0; c < columns; c++)
    out[c] = Number(hash32((rowSeed + c) | 0) >= threshold) * keepScale;
}
