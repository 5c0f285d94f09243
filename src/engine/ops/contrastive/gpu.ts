import type { Matrix } from '../../matrix';
import { EACH_COLUMN, eachElement, eachRow } from '../../webgpu/shapes';
import type { Hinge } from './types';

const INVERSE_LENGTH = /* wgsl */ `
  fn inverseLength(row: u32) -> f32 {
    var squares = 0.0;
    ${EACH_COLUMN} { squares += x(row, c) * x(row, c); }
    return inverseSqrt(rowSum(squares) + 1e-24);
  }`;

export function normalizeGpu(x: Matrix, out: Matrix, length: number): void {
  eachRow(
    'normalize',
    x,
    { read: { x }, write: { out }, floats: { length } },
    () => /* wgsl */ `
    ${INVERSE_LENGTH}
    fn each(row: u32) {
      let scale = inverseLength(row);
      ${EACH_COLUMN} { set_out(row, c, x(row, c) * scale * u.length); }
    }`,
  );
}

export function normalizeBackwardGpu(x: Matrix, gradient: Matrix, length: number): void {
  eachRow(
    'normalizeBackward',
    x,
    { read: { x }, write: { gradient }, floats: { length } },
    () => /* wgsl */ `
    ${INVERSE_LENGTH}
    fn each(row: u32) {
      let scale = inverseLength(row);
      var along = 0.0;
      ${EACH_COLUMN} { along += x(row, c) * gradient(row, c); }
      along = rowSum(along) * scale * scale;
      ${EACH_COLUMN} { set_gradient(row, c, (gradient(row, c) - along * x(row, c)) * scale * u.length); }
    }`,
  );
}

export function hingeGpu({ cosines, preferences, losses, margin, choice }: Hinge): void {
  const args = {
    read: { preferences },
    write: { cosines, losses },
    floats: { margin },
    variant: [choice],
  };
  eachElement(
    'hinge',
    losses,
    args,
    () => /* wgsl */ `
    fn each(row: u32, unused: u32) {
      let pairs = u.rows;
      let none = 2u * pairs;
      let positive = cosines(row, pairs + row);
      var preferred = none;
      var nearest = none;
      for (var c = 0u; c < none; c++) {
        if (preferences(row, c) == 0.0) { continue; }
        if (preferred == none || preferences(row, c) > preferences(row, preferred)) { preferred = c; }
        let cosine = cosines(row, c);
        let competes = ${choice === 'hardest'} || (${choice === 'semi-hard'} && cosine < positive);
        if (competes && (nearest == none || cosine > cosines(row, nearest))) { nearest = c; }
      }
      let negative = select(nearest, preferred, nearest == none);
      var loss = 0.0;
      if (negative != none) { loss = max(0.0, cosines(row, negative) - positive + u.margin); }
      set_losses(row, 0u, loss);
      let dLoss = select(0.0, 1.0 / f32(pairs), loss > 0.0);
      for (var c = 0u; c < none; c++) { set_cosines(row, c, dLoss * (f32(c == negative) - f32(c == pairs + row))); }
    }`,
  );
}
