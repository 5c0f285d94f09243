import { floats } from '../../wasm/device';
import type { FactoredUpdate } from './types';

export function updateCpu({ settings, ...args }: FactoredUpdate): void {
  const [value, gradient, rowMeans, columnMeans, columnSquares] = [
    args.value,
    args.gradient,
    args.rowMeans,
    args.columnMeans,
    args.columnSquares,
  ].map(floats);
  const { beta, epsilon, decayFactor, learningRate } = settings;
  const { rows, columns } = args.value;
  const factor = floats(args.clip)[1];
  const blend = (old: number, meanSquare: number) =>
    beta * old + (1 - beta) * (meanSquare * factor * factor + epsilon);

  let overall = 0;
  const columnScales = new Float64Array(columns);
  for (let c = 0; c < columns; c++) {
    columnMeans[c] = blend(columnMeans[c], columnSquares[c] / rows);
    overall += columnMeans[c] / columns;
    columnScales[c] = factor / Math.sqrt(columnMeans[c]);
  }

  let updateSquares = 0;
  for (let row = 0; row < rows; row++) {
    const at = row * columns;
    let squares = 0;
    for (let c = 0; c < columns; c++) squares += gradient[at + c] * gradient[at + c];
    rowMeans[row] = blend(rowMeans[row], squares / columns);
    const rowScale = Math.sqrt(overall / rowMeans[row]);
    for (let c = 0; c < columns; c++) {
      const change = (gradient[at + c] *= rowScale * columnScales[c]);
      updateSquares += change * change;
    }
  }

  const stepSize = learningRate / Math.max(1, Math.sqrt(updateSquares / value.length));
  for (let i = 0; i < value.length; i++) value[i] = value[i] * decayFactor - stepSize * gradient[i];
  gradient.fill(0);
}
