// The key/value cache of beam search, which follows each beam to its parent and grows by a token.
import { perBackend } from '../../device';
import { allocate, type Matrix } from '../../matrix';
import { extendCpu } from './cpu';
import { extendGpu } from './gpu';
import type { Extension } from './types';

const extend = perBackend({ webgpu: extendGpu, wasm: extendCpu });

/** Returns `[beams * length, columns]`: beam i is the past of beam `parents[i]`, then `latest[i]`. */
export function extendCache(args: Omit<Extension, 'out'>): Matrix {
  const out = allocate(args.latest.rows * args.length, args.latest.columns);
  extend({ ...args, out });
  return out;
}
