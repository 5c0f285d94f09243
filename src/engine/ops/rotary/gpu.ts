import { eachElement } from '../../webgpu/shapes';
import type { Rotation } from './types';

export function rotateGpu({ x, angles, direction }: Rotation): void {
  eachElement(
    'rotate',
    { rows: x.rows, columns: x.columns / 2 },
    { read: { angles }, write: { x }, ints: { half: angles.columns / 2 }, floats: { direction } },
    () => /* wgsl */ `
    fn each(row: u32, pair: u32) {
      let i = pair % u.half;
      let lower = 2u * pair - i;
      let cosine = angles(row, i);
      let sine = angles(row, u.half + i) * u.direction;
      let a = x(row, lower);
      let b = x(row, lower + u.half);
      set_x(row, lower, a * cosine - b * sine);
      set_x(row, lower + u.half, b * cosine + a * sine);
    }`,
  );
}
