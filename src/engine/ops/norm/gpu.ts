import { EACH_COLUMN, eachRow, when } from '../../webgpu/shapes';
import { maskShader } from '../dropout/gpu';
import { maskArguments } from '../dropout/mask';
import type { NormBackward, NormForward } from './types';

export function normGpu({
  centred,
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
    variant: [centred],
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
      let mean = ${centred ? 'rowSum(total) / f32(u.columns)' : '0.0'};
      var squares = 0.0;
      ${EACH_COLUMN} {
        let deviation = sum(row, c) - mean;
        squares += deviation * deviation;
      }
      let scale = inverseSqrt(rowSum(squares) / f32(u.columns) + u.epsilon);
      ${EACH_COLUMN} { set_normed(row, c, (sum(row, c) - mean) * scale * gain(0u, c) ${when(has('shift'), '+ shift(0u, c)')}); }
      if (lane == 0u) {
        set_moments(row, 0u, mean);
        set_moments(row, 1u, scale);
      }
    }`,
  );
}

export function normBackwardGpu({
  centred,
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
    variant: [accumulate, centred],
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
      along = ${centred ? 'rowSum(along) / f32(u.columns)' : '0.0'};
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
