import { allocate, sliceRows } from '../../matrix';
import { addColumnSumsGpu } from '../../ops/rows/gpu';
import { bindableSpans } from '../../webgpu/bindings';
import { EACH_COLUMN, eachElement, eachRow } from '../../webgpu/shapes';
import type { FactoredUpdate } from './types';

const BLEND = /* wgsl */ `
  fn blend(old: f32, meanSquare: f32) -> f32 {
    let factor = clip(0u, 1u);
    return u.beta * old + (1.0 - u.beta) * (meanSquare * factor * factor + u.epsilon);
  }`;

export function updateGpu(args: FactoredUpdate): void {
  const { columnMeans, columnSquares, clip, settings } = args;
  const { rows, columns } = args.value;
  const floats = { ...settings, height: rows, size: rows * columns };
  const overall = allocate(1, 1);
  const updateSquares = allocate(1, 1);
  const rowSquares = allocate(rows, 1);

  const ofColumns = {
    read: { columnSquares, clip },
    write: { columnMeans, overall, updateSquares },
    floats,
  };
  eachRow(
    'adafactorColumns',
    columnMeans,
    ofColumns,
    () => /* wgsl */ `
    ${BLEND}
    fn each(row: u32) {
      var total = 0.0;
      ${EACH_COLUMN} {
        let mean = blend(columnMeans(0u, c), columnSquares(0u, c) / u.height);
        set_columnMeans(0u, c, mean);
        total += mean;
      }
      total = rowSum(total);
      if (lane == 0u) {
        set_overall(0u, 0u, total / f32(u.columns));
        set_updateSquares(0u, 0u, 0.0);
      }
    }`,
  );

  // The gradient is replaced by the unclipped update.
  const spans = bindableSpans(args.value);
  for (const span of spans) {
    const [gradient, rowMeans, squares] = [args.gradient, args.rowMeans, rowSquares].map((all) =>
      sliceRows(all, span),
    );
    const ofRows = {
      read: { columnMeans, overall, clip },
      write: { gradient, rowMeans, squares },
      floats,
    };
    eachRow(
      'adafactorRows',
      gradient,
      ofRows,
      () => /* wgsl */ `
      ${BLEND}
      fn each(row: u32) {
        var total = 0.0;
        ${EACH_COLUMN} { total += gradient(row, c) * gradient(row, c); }
        let mean = blend(rowMeans(row, 0u), rowSum(total) / f32(u.columns));
        let scale = clip(0u, 1u) * inverseSqrt(mean / overall(0u, 0u));
        total = 0.0;
        ${EACH_COLUMN} {
          let change = gradient(row, c) * scale * inverseSqrt(columnMeans(0u, c));
          set_gradient(row, c, change);
          total += change * change;
        }
        total = rowSum(total);
        rowBarrier();
        if (lane == 0u) {
          set_rowMeans(row, 0u, mean);
          set_squares(row, 0u, total);
        }
      }`,
    );
  }
  addColumnSumsGpu(rowSquares, updateSquares);

  for (const span of spans) {
    const write = { value: sliceRows(args.value, span), gradient: sliceRows(args.gradient, span) };
    eachElement(
      'adafactorApply',
      write.value,
      { read: { updateSquares }, write, floats },
      () => /* wgsl */ `
      fn each(row: u32, c: u32) {
        let stepSize = u.learningRate / max(1.0, sqrt(updateSquares(0u, 0u) / u.size));
        set_value(row, c, value(row, c) * u.decayFactor - stepSize * gradient(row, c));
        set_gradient(row, c, 0.0);
      }`,
    );
  }
}
