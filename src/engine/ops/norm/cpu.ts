import { floats } from '../../wasm/device';
import { maskRow } from '../dropout/mask';
import type { NormBackward, NormForward } from '.';

export function normCpu(args: NormForward): void {
  const { rows, columns } = args.x;
  const [x, gain, shift, sum, moments, normed] = [
    args.x,
    args.gain,
    args.shift,
    args.sum,
    args.moments,
    args.normed,
  ].map(floats);
  if (args.residual) sum.set(floats(args.residual));
  else sum.fill(0);
  const keep = new Float32Array(columns);
  for (let row = 0; row < rows; row++) {
    const at = row * columns;
    maskRow(args.mask, row, columns, keep);
    let mean = 0;
    for (let c = 0; c < columns; c++) mean += sum[at + c] += x[at + c] * keep[c];
    mean /= columns;
    let variance = 0;
    for (let c = 0; c < columns; c++) {
      const centred = sum[at + c] - mean;
      variance += centred * centred;
    }
    const scale = 1 / Math.sqrt(variance / columns + args.epsilon);
    for (let c = 0; c < columns; c++)
      normed[at + c] = (sum[at + c] - mean) * scale * gain[c] + shift[c];
    moments[2 * row] = mean;
    moments[2 * row + 1] = scale;
  }
}

export function normBackwardCpu(args: NormBackward): void {
  const { rows, columns } = args.sum;
  const [gain, sum, moments, dNormed, dSum, dx] = [
    args.gain,
    args.sum,
    args.moments,
    args.dNormed,
    args.dSum,
    args.dx,
  ].map(floats);
  if (!args.accumulate) dSum.fill(0);
  const keep = new Float32Array(columns);
  for (let row = 0; row < rows; row++) {
    const at = row * columns;
    const mean = moments[2 * row];
    const scale = moments[2 * row + 1];
    let along = 0;
    let across = 0;
    for (let c = 0; c < columns; c++) {
      const gradient = dNormed[at + c] * gain[c];
      along += gradient;
      across += gradient * (sum[at + c] - mean);
    }
    along /= columns;
    across *= scale / columns;
    maskRow(args.mask, row, columns, keep);
    for (let c = 0; c < columns; c++) {
      const unit = (sum[at + c] - mean) * scale;
      const gradient = dNormed[at + c];
      dx[at + c] = keep[c] * (dSum[at + c] += scale * (gradient * gain[c] - along - unit * across));
      dNormed[at + c] = gradient * unit;
    }
  }
}
