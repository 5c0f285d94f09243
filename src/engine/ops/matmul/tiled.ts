// The matrix product in square tiles. Where they are too few to keep a GPU busy, the sum is split
// among workgroups as well (split-K), and a second kernel adds the parts in order.
import { allocate, scoped, sliceColumns } from '../../matrix';
import { gpuDevice } from '../../webgpu/device';
import { dispatch, WORKGROUP_SIZE } from '../../webgpu/kernel';
import type { MatmulKernel } from '../../webgpu/tuning';
import { directLoop, stagedLoop, TILE_DEPTH } from './registerTiles';
import { depthOf, epilogueOf, loaders, operandsOf, productArguments, type Operand } from './shader';
import { SUBGROUP_DEPTH, subgroupLoop, subgroupThreads } from './subgroupTiles';
import type { Product } from './types';

/** Splits are reckoned from this tile whatever the kernel, so that it has no bearing on results. */
const SPLIT_TILE = 64;
/** The sum is split until this many of those are at work. */
const BUSY_TILES = 256;
/** A split writes and reads its sums again, which a long stretch of the sum pays for. */
const USUAL_SPLIT_DEPTH = 256;
/** Shorter ones are taken where that would leave under half as many tiles. */
const LEAST_SPLIT_DEPTH = 64;

const countTiles = ({ out }: Product, side: number) =>
  Math.ceil(out.rows / side) * Math.ceil(out.columns / side);

/** How much of the sum each split takes. */
function splitDepthOf(product: Product): number {
  const depth = depthOf(product);
  const tiles = countTiles(product, SPLIT_TILE);
  const starved = gpuDevice().tuning.teams && (tiles * depth) / USUAL_SPLIT_DEPTH < BUSY_TILES / 2;
  const shortest = starved ? LEAST_SPLIT_DEPTH : USUAL_SPLIT_DEPTH;
  const splits = Math.max(1, Math.floor(Math.min(BUSY_TILES / tiles, depth / shortest)));
  return Math.ceil(depth / splits / SUBGROUP_DEPTH) * SUBGROUP_DEPTH;
}

function kernelFor(product: Product, splits: number): MatmulKernel {
  const { matmul, leastTiles, subgroups } = gpuDevice().tuning;
  // Units that multiply in 16 bits serve only products that are in mixed precision already.
  if (subgroups && (subgroups.shape.componentType === 'f32' || product.a.half || product.b.half))
    return subgroups;
  const { rows, columns } = product.out;
  const fills = ({ tile }: MatmulKernel) =>
    2 * Math.min(rows, columns) > tile && countTiles(product, tile) * splits >= leastTiles;
  return matmul.find(fills) ?? matmul[matmul.length - 1];
}

/** `step` is how much of the sum the kernel's loop takes at a time. */
function shapeOf(kernel: MatmulKernel, operands: Operand[]) {
  switch (kernel.kind) {
    case 'direct':
      return {
        threads: WORKGROUP_SIZE,
        tilesPerGroup: WORKGROUP_SIZE,
        step: 4,
        loop: () => directLoop(operands),
      };
    case 'staged':
      return {
        threads: kernel.lanes ** 2,
        tilesPerGroup: 1,
        step: TILE_DEPTH,
        loop: () => stagedLoop(operands, kernel),
      };
    case 'subgroup':
      return {
        threads: subgroupThreads(kernel),
        tilesPerGroup: 1,
        step: SUBGROUP_DEPTH,
        loop: () => subgroupLoop(operands, kernel),
      };
  }
}

/** Split `n` writes from row `n * rows` of `product.out` on, so that matrix must have room for them. */
function multiplyTiles(product: Product, rows: number, splitDepth: number): void {
  const sized = { ...product, out: { ...product.out, rows } };
  const splits = Math.ceil(depthOf(product) / splitDepth);
  const kernel = kernelFor(sized, splits);
  const operands = operandsOf(product);
  const { threads, tilesPerGroup, step, loop } = shapeOf(kernel, operands);
  const parts = [loaders(operands, depthOf(product) % step !== 0), epilogueOf(product)];
  const args = productArguments(sized, parts);
  const subgroupMatrices = kernel.kind === 'subgroup' ? kernel.shape.componentType : undefined;
  dispatch(
    'matmul',
    Math.ceil((countTiles(sized, kernel.tile) * splits) / tilesPerGroup),
    {
      ...args,
      write: { ...args.write, out: product.out },
      ints: { ...args.ints, splitDepth },
      variant: [...args.variant, kernel.kind, kernel.tile, subgroupMatrices ?? 'plain'],
      threads,
      subgroupMatrices,
    },
    () => /* wgsl */ `
      ${parts.map((part) => part.source()).join('\n')}

      // A tile's first row and column, and the stretch of the sum that it takes.
      struct Tile { a: u32, b: u32, split: u32, start: u32, end: u32 }

      fn tileAt(index: u32) -> Tile {
        const SIDE = ${kernel.tile}u;
        let across = (u.columns + SIDE - 1u) / SIDE;
        let down = (u.rows + SIDE - 1u) / SIDE;
        let split = index / (across * down);
        let start = split * u.splitDepth;
        return Tile(index / across % down * SIDE, index % across * SIDE, split, start, min(u.depth, start + u.splitDepth));
      }

      ${loop()}`,
  );
}

export function multiplyTiled(product: Product): void {
  const { a, b, out, bias, transposeA, transposeB } = product;
  const splitDepth = splitDepthOf(product);
  const splits = Math.ceil(depthOf(product) / splitDepth);
  if (splits === 1) {
    multiplyTiles(product, out.rows, splitDepth);
    return;
  }
  scoped(() => {
    const fours = Math.ceil(out.columns / 4);
    const partials = allocate(splits * out.rows, 4 * fours);
    const parts = { a, b, transposeA, transposeB, out: sliceColumns(partials, 0, out.columns) };
    multiplyTiles(parts, out.rows, splitDepth);

    const epilogue = epilogueOf(product);
    const { write, wide, variant, floats } = productArguments(product, [epilogue]);
    const ints = { rows: out.rows, columns: out.columns, fours, splits };
    dispatch(
      'matmulSplits',
      Math.ceil((out.rows * fours) / WORKGROUP_SIZE),
      { read: { partials, bias }, write, wide: [...wide, 'partials'], variant, ints, floats },
      () => /* wgsl */ `
        ${epilogue.source()}
        fn run(group: u32, thread: u32) {
          let index = group * THREADS + thread;
          let row = index / u.fours;
          let four = index % u.fours;
          if (row >= u.rows) { return; }
          var sums = vec4f();
          for (var split = 0u; split < u.splits; split++) { sums += partials(split * u.rows + row, four); }
          store(0u, row, 4u * four, sums);
        }`,
    );
  });
}
