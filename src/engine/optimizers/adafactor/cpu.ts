import { allocate, scoped, type Matrix } from '../../matrix';
import { addColumnSums, fill } from '../../ops/rows';
import { floats } from '../../wasm/device';
import { EPSILON, type FactoredTensor, type FactoredUpdate } from './types';

function updateTensor(args: FactoredTensor, clip: Matrix, learningRate: number): void {
  const squaresOfColumns = allocate(1, args.value.columns);
  fill(squaresOfColumns, 0);
  addColumnSums(args.gradient, squaresOfColumns, true);
  const [value, gradient, rowMeans, columnMeans, columnSquares] = [
    args.value,
    args.gradient,
    args.rowMeans,
    args.columnMeans,
    squaresOfColumns,
  ].map(floats);
  const { beta, decayFactor } = args;
  const { rows, columns } = args.value;
  const factor = floats(clip)[1];
  const blend = (old: number, meanSquare: number) =>
    beta * old + (1 - beta) * (meanSquare * factor * factor + EPSILON);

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

export function updateCpu({ tensors, clip, learningRate }: FactoredUpdate): void {
  for (const tensor of tensors) scoped(() => updateTensor(tensor, clip, learningRate));
}
