// Three dispatches for each slab, and two for all the tensors together.
import { allocate, scoped, upload, type Matrix } from '../../matrix';
import { eachRow } from '../../webgpu/shapes';
import { cutIntoPieces, PIECE_FIELDS, PIECE_ROWS, tableReader, TENSOR_FIELDS } from './pieces';
import { EPSILON, type FactoredUpdate } from './types';

const PIECE = tableReader('piece', 'pieces', PIECE_FIELDS);
const TENSOR = tableReader('tensor', 'table', TENSOR_FIELDS);

/** The columns of `scalars`, which has a row for each tensor. The host gives the first two. */
const SCALARS = 4;
const [BETA, DECAY_FACTOR, OVERALL, STEP_SIZE] = ['0u', '1u', '2u', '3u'];

const BLEND = /* wgsl */ `
  fn blend(index: u32, old: f32, meanSquare: f32) -> f32 {
    let factor = clip(0u, 1u);
    let beta = scalars(index, ${BETA});
    return beta * old + (1.0 - beta) * (meanSquare * factor * factor + ${EPSILON});
  }`;

const SUM_COLUMNS = /* wgsl */ `
  ${PIECE}
  fn each(index: u32) {
    let p = piece(index);
    for (var c = lane; c < p.columns; c += LANES) {
      var squares = 0.0;
      for (var row = 0u; row < p.rows; row++) {
        let g = gradient(0u, p.start + row * p.columns + c);
        squares += g * g;
      }
      set_partials(0u, p.partials + c, squares);
    }
  }`;

const BLEND_COLUMNS = /* wgsl */ `
  ${TENSOR}
  ${BLEND}
  fn each(index: u32) {
    let t = tensor(index);
    var total = 0.0;
    for (var c = lane; c < t.columns; c += LANES) {
      var squares = 0.0;
      for (var p = 0u; p < t.pieces; p++) { squares += partials(0u, t.partials + p * t.columns + c); }
      let mean = blend(index, means(0u, t.columnMeans + c), squares / f32(t.rows));
      set_means(0u, t.columnMeans + c, mean);
      total += mean;
    }
    total = rowSum(total);
    if (lane == 0u) { set_scalars(index, ${OVERALL}, total / f32(t.columns)); }
  }`;

/** Opens `each` for one row of a piece, which begins at `start`. */
const EACH_PIECE_ROW = /* wgsl */ `
  ${PIECE}
  fn each(index: u32) {
    let p = piece(index / ${PIECE_ROWS}u);
    let row = index % ${PIECE_ROWS}u;
    if (row >= p.rows) { return; }
    let start = p.start + row * p.columns;`;

/** Replaces the gradient with the unclipped update. */
const BLEND_ROWS = /* wgsl */ `
  ${BLEND}
  ${EACH_PIECE_ROW}
    let old = means(0u, p.rowMeans + row);
    var total = 0.0;
    for (var c = lane; c < p.columns; c += LANES) { total += gradient(0u, start + c) * gradient(0u, start + c); }
    let mean = blend(p.tensor, old, rowSum(total) / f32(p.columns));
    let scale = clip(0u, 1u) * inverseSqrt(mean / scalars(p.tensor, ${OVERALL}));
    total = 0.0;
    for (var c = lane; c < p.columns; c += LANES) {
      let change = gradient(0u, start + c) * scale * inverseSqrt(means(0u, p.columnMeans + c));
      set_gradient(0u, start + c, change);
      total += change * change;
    }
    total = rowSum(total);
    rowBarrier();
    if (lane == 0u) {
      set_means(0u, p.rowMeans + row, mean);
      set_rowSquares(0u, p.rowMeans + row, total);
    }
  }`;

const CLIP_UPDATES = /* wgsl */ `
  ${TENSOR}
  fn each(index: u32) {
    let t = tensor(index);
    var total = 0.0;
    for (var row = lane; row < t.rows; row += LANES) { total += rowSquares(0u, t.rowMeans + row); }
    let rootMeanSquare = sqrt(rowSum(total) / f32(t.rows) / f32(t.columns));
    if (lane == 0u) { set_scalars(index, ${STEP_SIZE}, u.learningRate / max(1.0, rootMeanSquare)); }
  }`;

const APPLY = /* wgsl */ `
  ${EACH_PIECE_ROW}
    for (var at = start + lane; at < start + p.columns; at += LANES) {
      set_value(0u, at, value(0u, at) * scalars(p.tensor, ${DECAY_FACTOR}) - scalars(p.tensor, ${STEP_SIZE}) * gradient(0u, at));
      set_gradient(0u, at, 0.0);
    }
  }`;

function update({ tensors, means, clip, learningRate }: FactoredUpdate): void {
  const { windows, table, partials: partialCount } = cutIntoPieces(tensors);
  const given = tensors.flatMap(({ beta, decayFactor }) => [beta, decayFactor, 0, 0]);
  const scalars = upload(Float32Array.from(given), SCALARS);
  const partials = allocate(1, partialCount);
  const rowSquares = allocate(1, means.columns);
  // The tables give each row's length. The longest decides how many threads share a tensor.
  const longest = tensors.reduce((most, { value }) => Math.max(most, value.rows, value.columns), 0);
  const eachTensor = { rows: tensors.length, columns: longest };
  const eachPieceRow = (pieces: Matrix) => ({ rows: pieces.rows * PIECE_ROWS, columns: 0 });

  for (const { gradient, pieces } of windows) {
    const args = { read: { gradient, pieces }, write: { partials } };
    eachRow('adafactorSums', { rows: pieces.rows, columns: longest }, args, () => SUM_COLUMNS);
  }
  const ofColumns = { read: { table, partials, clip }, write: { means, scalars } };
  eachRow('adafactorColumns', eachTensor, ofColumns, () => BLEND_COLUMNS);
  for (const { gradient, pieces } of windows) {
    const args = { read: { pieces, scalars, clip }, write: { gradient, means, rowSquares } };
    eachRow('adafactorRows', eachPieceRow(pieces), args, () => BLEND_ROWS);
  }
  const ofUpdates = { read: { table, rowSquares }, write: { scalars }, floats: { learningRate } };
  eachRow('adafactorClip', eachTensor, ofUpdates, () => CLIP_UPDATES);
  for (const { value, gradient, pieces } of windows) {
    const args = { read: { pieces, scalars }, write: { value, gradient } };
    eachRow('adafactorApply', eachPieceRow(pieces), args, () => APPLY);
  }
}

export function updateGpu(args: FactoredUpdate): void {
  scoped(() => update(args));
}
