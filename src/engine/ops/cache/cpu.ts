import { floats, ints } from '../../wasm/device';
import type { Extension } from './types';

export function extendCpu({ past, parents, latest, length, out }: Extension): void {
  const earlier = past && floats(past);
  const newest = floats(latest);
  const result = floats(out);
  const { columns, stride } = latest;
  const kept = (length - 1) * columns;
  ints(parents).forEach((parent, beam) => {
    const at = beam * length * columns;
    if (earlier) result.set(earlier.subarray(parent * kept, (parent + 1) * kept), at);
    result.set(newest.subarray(beam * stride, beam * stride + columns), at + kept);
  });
}
