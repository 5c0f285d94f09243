import { floats, ints } from '../../wasm/device';
import type { Lookup } from './types';

export function lookUpCpu({ ids, added, ...args }: Lookup): void {
  const words = floats(args.words);
  const out = floats(args.out);
  const width = args.out.columns;
  const tokens = ints(ids);
  for (let row = 0; row < ids.rows; row++) {
    const id = tokens[row * ids.stride];
    out.set(words.subarray(id * width, (id + 1) * width), row * width);
  }
  if (!added) return;
  const positions = floats(added.positions);
  const type = floats(added.type);
  added.positionIds.forEach((position, row) => {
    for (let c = 0, at = row * width; c < width; c++, at++)
      out[at] = out[at] + type[c] + positions[position * width + c];
  });
}
