// Cuts a matrix product into dispatches that a GPU can bind and that keep it busy.
import {
  allocate,
  reshape,
  scoped,
  sliceColumns,
  sliceRows,
  type Matrix,
  type Span,
} from '../../matrix';
import { bindableSpans, fitsVec4 } from '../../webgpu/bindings';
import { gpuDevice } from '../../webgpu/device';
import { dispatch, WORKGROUP_SIZE } from '../../webgpu/kernel';
import { addColumnSumsGpu } from '../rows/gpu';
import { TILE_DEPTH } from './registerTiles';
import { matmulShader } from './shader';
import type { Product } from './types';

/** A weight gradient has few tiles and a long sum, so the sum is split until this many are at work. */
const BUSY_WORKGROUPS = 256;
/** Splits are reckoned from this tile whatever the kernel, so that it has no bearing on results. */
const TILE = 64;
const MIN_SPLIT_DEPTH = 256;

function dispatchTiles(args: Product, out: Matrix, splitDepth: number): void {
  const { a, b, bias, epilogue, transposeA = false, transposeB = false, accumulate = false } = args;
  const { rows, columns } = args.out;
  const activated = epilogue?.out;
  const depth = transposeA ? a.rows : a.columns;
  const { matmul, subgroups } = gpuDevice().tuning;
  // Units that multiply in 16 bits serve only products that are in mixed precision already.
  const kernel =
    subgroups && (subgroups.shape.componentType === 'f32' || a.half || b.half) ? subgroups : matmul;
  const ragged = depth % (kernel.kind === 'direct' ? 4 : TILE_DEPTH) !== 0;
  const tiles =
    Math.ceil(rows / kernel.tile) *
    Math.ceil(columns / kernel.tile) *
    Math.ceil(depth / splitDepth);
  const wide = {
    a: fitsVec4(a),
    b: !b.quantization && fitsVec4(b),
    out: fitsVec4(out, bias, activated),
  };
  dispatch(
    'matmul',
    kernel.kind === 'direct' ? Math.ceil(tiles / WORKGROUP_SIZE) : tiles,
    {
      read: { a, b, bias },
      write: { out, activated },
      wide: [
        ...(wide.a ? ['a'] : []),
        ...(wide.b ? ['b'] : []),
        ...(wide.out ? ['out', 'bias', 'activated'] : []),
      ],
      ints: { rows, columns, depth, splitDepth },
      variant: [
        transposeA,
        transposeB,
        accumulate,
        ragged,
        b.quantization ?? 'floats',
        epilogue?.activation ?? 'none',
        kernel.kind,
        kernel.tile,
        kernel.kind === 'subgroup' && kernel.shape.componentType,
      ],
      subgroupMatrices: kernel.kind === 'subgroup',
      flops: 2 * rows * columns * depth,
    },
    (has) =>
      matmulShader({
        transposeA,
        transposeB,
        accumulate,
        kernel,
        ragged,
        wide,
        bias: has('bias'),
        activation: epilogue?.activation,
        quantization: b.quantization,
      }),
  );
}

function multiplyBindable(args: Product): void {
  const { a, out, transposeA, accumulate, bias, epilogue } = args;
  const depth = transposeA ? a.rows : a.columns;
  const tiles = Math.ceil(out.rows / TILE) * Math.ceil(out.columns / TILE);
  const wanted = Math.floor(Math.min(BUSY_WORKGROUPS / tiles, depth / MIN_SPLIT_DEPTH));
  if (wanted < 2 || !accumulate || bias || epilogue || out.stride !== out.columns) {
    dispatchTiles(args, out, depth);
    return;
  }
  const splitDepth = Math.ceil(depth / wanted / TILE_DEPTH) * TILE_DEPTH;
  const splits = Math.ceil(depth / splitDepth);
  const size = out.rows * out.columns;
  scoped(() => {
    const partials = allocate(splits * out.rows, out.columns);
    dispatchTiles({ ...args, accumulate: false }, partials, splitDepth);
    addColumnSumsGpu(reshape(partials, splits, size), reshape(out, 1, size));
  });
}

const columnsOf = (matrix: Matrix, { start, length }: Span) => sliceColumns(matrix, start, length);

/** Only a vocabulary table is too large to bind, and it is either `b` or, as a gradient, `out`. */
export function matmulGpu(args: Product): void {
  const { a, b, out, bias, epilogue, transposeA, transposeB } = args;
  const outSpans = bindableSpans(out);
  if (outSpans.length > 1) {
    for (const span of outSpans) {
      matmulGpu({
        ...args,
        a: transposeA ? columnsOf(a, span) : sliceRows(a, span),
        out: sliceRows(out, span),
        epilogue: epilogue && { ...epilogue, out: sliceRows(epilogue.out, span) },
      });
    }
    return;
  }
  const spans = bindableSpans(b);
  if (spans.length === 1) {
    multiplyBindable(args);
    return;
  }
  for (const span of spans) {
    const last = span === spans.at(-1);
    const part = transposeB
      ? {
          out: columnsOf(out, span),
          bias: bias && columnsOf(bias, span),
          epilogue: epilogue && { ...epilogue, out: columnsOf(epilogue.out, span) },
        }
      : {
          a: transposeA ? sliceRows(a, span) : columnsOf(a, span),
          accumulate: span.start > 0 || args.accumulate,
          bias: last ? bias : undefined,
          epilogue: last ? epilogue : undefined,
        };
    multiplyBindable({ ...args, b: sliceRows(b, span), ...part });
  }
}
