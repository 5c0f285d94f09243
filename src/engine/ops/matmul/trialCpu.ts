// Chooses between two tiles for the product of floats, which give identical results. The wide one needs
// more than x86-64's 16 registers of 128 bits, and nothing tells a program what registers it has.
//
// In Chromium on Zen 5, one core does 63 GFLOP/s with narrow tiles and 45 with wide ones. Started with
// --js-flags=--wasm-revectorize, which joins pairs of vectors into 256 bits, it does 90 and 122.
import { floats } from '../../wasm/device';
import { scratch } from '../../wasm/kernel';
import { features } from '../../wasm/simd';
import type { Product } from './types';

/** Long enough for the browser to have optimised both kernels. */
const TRIAL_MS = 60;
/** The side of a product that is too small to be shared among threads. */
const SIDE = 48;
const DEPTH = 128;
/** Enough products to outlast a tick of a coarse clock. */
const REPEATS = 100;
/** The share of the narrow tiles' time that wide ones must beat. */
const MARGIN = 0.9;

/** A job with fewer multiplications than these would not earn back the trial's time. */
let untilTrial = 2e9;

function wideTilesWin(multiply: (product: Product) => void): boolean {
  const a = scratch('trial a', SIDE, DEPTH);
  const b = scratch('trial b', DEPTH, SIDE);
  const out = scratch('trial out', SIDE, SIDE);
  for (const operand of [a, b]) floats(operand).fill(1);
  const timeOf = (wide: boolean) => {
    features.wideTiles = wide;
    const began = performance.now();
    for (let repeat = 0; repeat < REPEATS; repeat++) multiply({ a, b, out });
    return performance.now() - began;
  };
  let narrow = Infinity;
  let wide = Infinity;
  const end = performance.now() + TRIAL_MS;
  while (performance.now() < end) {
    narrow = Math.min(narrow, timeOf(false));
    wide = Math.min(wide, timeOf(true));
  }
  return wide < MARGIN * narrow;
}

/** Counts a product's work, and holds the trial when there has been enough. */
export function tryTilesOnce(next: Product, multiply: (product: Product) => void): void {
  untilTrial -= next.a.rows * next.a.columns * next.out.columns;
  if (untilTrial > 0) return;
  untilTrial = Infinity;
  features.wideTiles = wideTilesWin(multiply);
}
