import { int, variable } from '../../wasm/assembler';
import { cpuThreads } from '../../wasm/device';
import { eachTask, rowOf } from '../../wasm/kernel';
import { divide, multiply, remainder, smaller, subtract } from '../../wasm/simd';
import { activateCpu } from '../activation/cpu';
import { from, packingSpace, product, TILE_ROWS, tileColumns } from './floatsCpu';
import { matmulQuantized } from './quantizedCpu';
import { tryTilesOnce } from './trialCpu';
import type { Product } from './types';

function matmulFloats({
  a,
  b,
  out,
  bias,
  scale = 1,
  transposeA = false,
  transposeB = false,
  accumulate = false,
}: Product): void {
  const { rows, columns } = out;
  const depth = transposeA ? a.rows : a.columns;
  // The result is halved along its longer side until every thread has a few parts.
  const { count } = cpuThreads();
  let down = 1;
  let across = 1;
  while (count > 1 && down * across < 2 * count && Math.max(rows / down, columns / across) >= 64) {
    if (rows / down > columns / across) down *= 2;
    else across *= 2;
  }
  const height = TILE_ROWS * Math.ceil(rows / down / TILE_ROWS);
  const width = tileColumns() * Math.ceil(columns / across / tileColumns());
  const args = {
    matrices: { a, b, out, bias, packing: packingSpace() },
    ints: { rows, columns, depth, height, width, across },
    floats: { scale },
    variant: [transposeA, transposeB, accumulate],
  };
  const size = { tasks: down * across, work: 2 * (rows + 4) * columns * depth };
  eachTask('matmul', size, args, (part, u) => {
    const top = variable(multiply(divide(part, u.across), u.height));
    const left = variable(multiply(remainder(part, u.across), u.width));
    const result = from(u.out, top, left);
    product({
      a: transposeA ? from(u.a, int(0), top) : from(u.a, top, int(0)),
      b: transposeB ? from(u.b, left, int(0)) : from(u.b, int(0), left),
      out: result,
      terms: accumulate ? result : u.bias && { ...from(u.bias, int(0), left), stride: int(0) },
      scale: u.scale,
      rows: smaller(subtract(u.rows, top), u.height),
      columns: smaller(subtract(u.columns, left), u.width),
      depth: u.depth,
      space: rowOf(u.packing, u.thread),
      transposeA,
      transposeB,
    });
  });
}

export function matmulCpu(args: Product): void {
  const { b, out, bias, accumulate, epilogue } = args;
  if (accumulate && bias) throw new Error('A product cannot both accumulate and add a bias.');
  if (b.quantization) matmulQuantized(args, b.quantization);
  else {
    tryTilesOnce(args, matmulFloats);
    matmulFloats(args);
  }
  if (epilogue) activateCpu({ ...epilogue, x: out, up: undefined });
}
