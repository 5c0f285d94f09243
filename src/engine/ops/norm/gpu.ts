import { EACH_COLUMN, eachRow, when } from '../../webgpu/shapes';
import { maskShader } from '../dropout/gpu';
import { maskArguments } from '../dropout/mask';
import type { NormBackward, NormForward } from './types';

export function normGpu({
  x,
  residual,
  gain,
  shift,
  sum,
  moments,
  normed,
  mask,
  epsilon,
}: NormForward): void {
  const args = {
    read: { x, residual, gain, shift },
    write: { sum, moments, normed },
    floats: { epsilon },
  };
  eachRow(
    'norm',
    x,
    maskArguments(mask, args),
    (has) => /* wgsl */ `
    ${maskShader(mask)}
    fn each(row: u32) {
      let rowSeed = maskRow(row);
      var total = 0.0;
      ${EACH_COLUMN} {
        let value = x(row, c) * keep(rowSeed, c) ${when(has('residual'), '+ residual(row, c)')};
        set_sum(row, c, value);
        total += value;
      }
      let mean = rowSum(total) / f32(u.columns);
      var squares = 0.0;
      ${EACH_COLUMN} {
        let centred = sum(row, c) - mean;
        squares += centred * centred;
      }
      let scale = inverseSqrt(rowSum(squares) / f32(u.columns) + u.epsilon);
      ${EACH_COLUMN} { set_normed(row, c, (sum(row, c) - mean) * scale * gain(0u, c) + shift(0u, c)); }
      if (lane == 0u) {
        set_moments(row, 0u, mean);
        set_moments(row, 1u, scale);
      }
    }`,
  );
}

export function normBackwardGpu({
  gain,
  sum,
  moments,
  dNormed,
  dSum,
  dx,
  mask,
  accumulate,
}: NormBackward): void {
  const args = {
    read: { gain, sum, moments },
    write: { dNormed, dSum, dx },
    variant: [accumulate],
  };
  eachRow(
    'normBackward',
    sum,
    maskArguments(mask, args),
    () => /* wgsl */ `
    ${maskShader(mask)}
    fn each(row: u32) {
      let mean = moments(row, 0u);
      let scale = moments(row, 1u);
      var along = 0.0;
      var across = 0.0;
      ${EACH_COLUMN} {
        let gradient = dNormed(row, c) * gain(0u, c);
        along += gradient;
        across += gradient * (sum(row, c) - mean) * scale;
      }
      along = rowSum(along) / f32(u.columns);
      across = rowSum(across) / f32(u.columns);
      let rowSeed = maskRow(row);
      ${EACH_COLUMN} {
        let unit = (sum(row, c) - mean) * scale;
        let gradient = dNormed(row, c);
        let total = scale * (gradient * gain(0u, c) - along - unit * across) ${when(accumulate, '+ dSum(row, c)')};
        set_dSum(row, c, total);
        set_dx(row, c, total * keep(rowSeed, c));
        set_dNormed(row, c, gradient * unit);
      }
    }`,
  );
}
