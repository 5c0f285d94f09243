import { floats } from '../../wasm/device';
import type { Lookup } from './types';

export function lookUpCpu({ ids, positionIds, ...args }: Lookup): void {
  const [words, positions, type, out] = [args.words, args.positions, args.type, args.out].map(
    floats,
  );
  const width = type.length;
  for (let row = 0; row < ids.length; row++) {
    const word = ids[row] * width;
    const place = positionIds[row] * width;
    for (let c = 0; c < width; c++)
      out[row * width + c] = words[word + c] + type[c] + positions[place + c];
  }
}
