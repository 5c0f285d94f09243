import type { Matrix } from '../../matrix';
import { floats } from '../../wasm/device';
import type { Hinge } from './types';

function rowsOf(matrix: Matrix): Float32Array[] {
  const values = floats(matrix);
  const { rows, columns } = matrix;
  return Array.from({ length: rows }, (_, row) =>
    values.subarray(row * columns, (row + 1) * columns),
  );
}

const dot = (a: Float32Array, b: Float32Array) =>
  a.reduce((sum, value, i) => sum + value * b[i], 0);
const inverseLength = (x: Float32Array) => 1 / Math.sqrt(dot(x, x) + 1e-24);

export function normalizeCpu(x: Matrix, out: Matrix, length: number): void {
  const units = rowsOf(out);
  rowsOf(x).forEach((vector, row) => {
    const scale = length * inverseLength(vector);
    units[row].set(vector.map((value) => value * scale));
  });
}

export function normalizeBackwardCpu(x: Matrix, gradient: Matrix, length: number): void {
  const gradients = rowsOf(gradient);
  rowsOf(x).forEach((vector, row) => {
    const scale = inverseLength(vector);
    const along = dot(vector, gradients[row]) * scale * scale;
    gradients[row].set(
      gradients[row].map((value, c) => (value - along * vector[c]) * scale * length),
    );
  });
}

export function hingeCpu({ margin, choice, ...args }: Hinge): void {
  const preferences = rowsOf(args.preferences);
  const losses = floats(args.losses);
  const pairs = losses.length;
  rowsOf(args.cosines).forEach((cosines, row) => {
    const positive = cosines[pairs + row];
    let preferred = -1;
    let nearest = -1;
    preferences[row].forEach((preference, c, all) => {
      if (preference === 0) return;
      if (preferred < 0 || preference > all[preferred]) preferred = c;
      const competes = choice === 'hardest' || (choice === 'semi-hard' && cosines[c] < positive);
      if (competes && (nearest < 0 || cosines[c] > cosines[nearest])) nearest = c;
    });
    const negative = nearest < 0 ? preferred : nearest;
    losses[row] = negative < 0 ? 0 : Math.max(0, cosines[negative] - positive + margin);
    cosines.fill(0);
    if (losses[row] === 0) return;
    cosines[negative] = 1 / pairs;
    cosines[pairs + row] = -1 / pairs;
  });
}
