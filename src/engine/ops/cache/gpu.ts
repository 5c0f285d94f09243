import { eachElement, when } from '../../webgpu/shapes';
import type { Extension } from './types';

export function extendGpu({ past, parents, latest, length, out }: Extension): void {
  const args = { read: { past, parents, latest }, write: { out }, ints: { length } };
  eachElement(
    'extendCache',
    out,
    args,
    (has) => /* wgsl */ `
    fn each(row: u32, c: u32) {
      let beam = row / u.length;
      let place = row % u.length;
      if (place == u.length - 1u) { set_out(row, c, latest(beam, c)); }
      ${when(has('past'), 'else { set_out(row, c, past(parents(beam, 0u) * (u.length - 1u) + place, c)); }')}
    }`,
  );
}
