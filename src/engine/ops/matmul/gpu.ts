// Cuts a matrix product into parts that a GPU can bind, and gives each to the kernel that suits it.
import { sliceColumns, sliceRows, type Matrix, type Span } from '../../matrix';
import { bindableSpans } from '../../webgpu/bindings';
import { gpuDevice } from '../../webgpu/device';
import { multiplyMatvec, suitsMatvec } from './matvec';
import { multiplyTiled } from './tiled';
import type { Product } from './types';

function multiplyBindable(product: Product): void {
  if (gpuDevice().tuning.teams && suitsMatvec(product)) multiplyMatvec(product);
  else multiplyTiled(product);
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
