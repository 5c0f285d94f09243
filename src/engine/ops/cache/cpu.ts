import { floats, ints } from '../../wasm/device';
import type { Extension } from '.';

export function extendCpu({ past, parents, latest, length, out }: Extension): void {
  const [earlier, newest, result] = [past && floats(past), floats(latest), floats(out)];
  const { columns, stride } = latest;
  const kept = (length - 1) * columns;
  ints(parents).forEach((parent, beam) => {
    const at = beam * length * columns;
    if (earlier) result.set(earlier.subarray(parent * kept, (parent + 1) * kept), at);
    result.set(newest.subarray(beam * stride, beam * stride + columns), at + kept);
  });
}
