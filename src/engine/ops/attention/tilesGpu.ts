// Attention in tiles of workgroup memory, as in FlashAttention-2 (https://arxiv.org/abs/2307.08691).
// A workgroup owns 32 queries or 32 keys of one head, and passes over the other side 32 at a time.
// Each of its 8 x 8 threads has four of its own rows, and four of the others or four dimensions.
// Heads pass through in chunks of 32 dimensions, so any size fits the 16 KiB that every adapter has.
import { dispatch, type Arguments } from '../../webgpu/kernel';
import { unroll } from '../../webgpu/shapes';
import { maskShader } from '../dropout/gpu';
import { maskArguments } from '../dropout/mask';
import { headsKernel, keysAndValues } from './headsGpu';
import { TILE, type Segment } from './layout';
import type { Attention } from './types';

const LANES = TILE / 4;

const SHARED = /* wgsl */ `
  const TILE = ${TILE}u;
  const LANES = ${LANES}u;
  // Rows of one chunk each. The padding spreads them over the banks.
  var<workgroup> ownChunk: array<array<vec4f, LANES + 1u>, TILE>;
  var<workgroup> otherChunk: array<array<vec4f, LANES + 1u>, TILE>;
  // For each of the other rows, a factor for each of the own rows.
  var<workgroup> factors: array<array<vec4f, LANES + 1u>, TILE>;

  // This thread has the own rows 4 * ownLane + r, and the other rows otherLane + LANES * c.
  var<private> ownLane: u32;
  var<private> otherLane: u32;

  struct Span { start: u32, length: u32 }

  // Element [c][r] is the dot product of those rows' staged chunks.
  fn dotChunks() -> mat4x4f {
    var sums = mat4x4f();
    for (var four = 0u; four < min(LANES, FOURS); four++) {
      let own = mat4x4f(${unroll(4, (r) => `ownChunk[4u * ownLane + ${r}u][four]`, ', ')});
      ${unroll(4, (c) => `sums[${c}] += otherChunk[otherLane + ${LANES * c}u][four] * own;`)}
    }
    return sums;
  }

  // Shares [c][r]. The barrier of the next staging makes it visible.
  fn shareFactors(values: mat4x4f) {
    workgroupBarrier();
    ${unroll(4, (c) => `factors[otherLane + ${LANES * c}u][ownLane] = values[${c}];`)}
  }

  // Column r is four dimensions of the sum of the other rows' staged chunks, times own row r's factors.
  fn mixChunk(count: u32) -> mat4x4f {
    var sums = mat4x4f();
    for (var other = 0u; other < count; other++) {
      let factor = factors[other][ownLane];
      let value = otherChunk[other][otherLane];
      ${unroll(4, (r) => `sums[${r}] += factor[${r}] * value;`)}
    }
    return sums;
  }`;

/** A bound matrix, and which of its heads. */
type Heads = [matrix: string, head: string];

/** Rows past the segment's end repeat its last, so that every staged value is finite. */
const stage = (side: 'own' | 'other', [matrix, head]: Heads, chunk: string) => /* wgsl */ `
  for (var n = 0u; n < TILE; n += LANES) {
    let row = ${side}.start + min(${side}First + ownLane + n, ${side}.length - 1u);
    ${side}Chunk[ownLane + n][otherLane] = get_${matrix}(row, ${head}, ${chunk} * LANES + otherLane);
  }`;

/** Writes WGSL for the steps of a kernel. A sum of vectors is held as `name0`, `name1` and so on. */
function tileSteps(headDim: number) {
  const chunks = Math.ceil(headDim / TILE);
  const eachChunk = (code: (chunk: number) => string) => unroll(chunks, code);
  return {
    /** Declares `name`, the `[c][r]` dot products of the own rows with the other rows. */
    dots: (name: string, own: Heads, other: Heads) => /* wgsl */ `
      var ${name} = mat4x4f();
      for (var chunk = 0u; chunk < ${chunks}u; chunk++) {
        workgroupBarrier();
        ${stage('own', own, 'chunk')}
        ${stage('other', other, 'chunk')}
        workgroupBarrier();
        ${name} += dotChunks();
      }`,
    zeros: (name: string) => eachChunk((chunk) => `var ${name}${chunk} = mat4x4f();`),
    /** Multiplies each own row by its lane of a vector. */
    scaleRows: (name: string, factors: string) =>
      eachChunk((chunk) => unroll(4, (r) => `${name}${chunk}[${r}] *= ${factors}[${r}];`)),
    /** Adds the other rows' vectors, times the `[c][r]` factors. */
    addMixed: (name: string, factors: string, other: Heads) => /* wgsl */ `
      shareFactors(${factors});
      ${eachChunk(
        (chunk) => /* wgsl */ `
        ${chunk > 0 ? 'workgroupBarrier();' : ''}
        ${stage('other', other, `${chunk}u`)}
        workgroupBarrier();
        ${name}${chunk} += mixChunk(min(TILE, other.length - otherFirst));`,
      )}`,
    store: (name: string, [matrix, head]: Heads, factor = '1.0') => /* wgsl */ `
      for (var r = 0u; r < 4u; r++) {
        if (owned[r] < own.length) {
          ${eachChunk((chunk) => `put_${matrix}(own.start + owned[r], ${head}, ${chunk * LANES}u + otherLane, ${name}${chunk}[r] * ${factor});`)}
        }
      }`,
  };
}
export type TileSteps = ReturnType<typeof tileSteps>;

interface Launch extends Pick<Arguments, 'read' | 'write'> {
  /** What a workgroup owns. With keys, it has a key/value head in place of a query's. */
  side: keyof Segment;
  /** How many products of the size of the scores it makes. */
  products: number;
}

/**
 * `body` sees the spans `queries` and `keys`, which are also `own` and `other`; the index `ownFirst`
 * of its tile, and those of this thread's rows, `owned`; and `ownHead`.
 */
export function eachTile(
  name: string,
  attention: Attention,
  { side, products, read, write }: Launch,
  body: (steps: TileSteps) => string,
): void {
  const { q, k, bias, mask, layout, shape } = attention;
  const tiles = layout.tiles[side];
  const heads = side === 'queries' ? shape.heads : shape.kvHeads;
  const kernel = headsKernel(attention, {
    read: { ...read, q, kv: keysAndValues(k), bias, tiles },
    write,
  });
  const scores = layout.segments.reduce(
    (sum, { queries, keys }) => sum + queries.length * keys.length,
    0,
  );
  const args = {
    ...kernel.args,
    ints: { ...kernel.args.ints, causal: Number(layout.causal) },
    flops: (layout.causal ? 1 : 2) * products * scores * q.columns,
  };
  dispatch(
    name,
    tiles.rows * heads,
    maskArguments(mask, args),
    () => /* wgsl */ `
      ${kernel.source()}
      ${maskShader(mask)}
      ${SHARED}
      

      // Whether the i-th query of a segment sees its j-th key.
      fn sees(i: vec4u, j: vec4u, queries: Span, keys: Span) -> vec4<bool> {
        let end = select(vec4u(keys.length), i + 1u + keys.length - queries.length, u.causal == 1u);
        return (i < vec4u(queries.length)) & (j < end);
      }
      fn scoresOf(products: vec4f, head: u32, offsets: vec4u) -> vec4f {
        return vec4f(${unroll(4, (r) => `scoreOf(products[${r}], head, offsets[${r}])`, ', ')});
      }
      fn keepFour(rows: vec4u, columns: vec4u) -> vec4f {
        return vec4f(${unroll(4, (r) => `keep(maskRow(rows[${r}]), columns[${r}])`, ', ')});
      }

      fn run(group: u32, thread: u32) {
        ownLane = thread / LANES % LANES;
        otherLane = thread % LANES;
        let tile = group / ${side === 'queries' ? 'u.heads' : 'u.kvHeads'};
        let ownHead = group % ${side === 'queries' ? 'u.heads' : 'u.kvHeads'};
        let ownFirst = tiles(tile, 0u);
        let owned = ownFirst + 4u * ownLane + vec4u(0, 1, 2, 3);
        let queries = Span(tiles(tile, 1u), tiles(tile, 2u));
        let keys = Span(tiles(tile, 3u), tiles(tile, 4u));
        let own = ${side};
        let other = ${side === 'queries' ? 'keys' : 'queries'};
        ${body(tileSteps(shape.headDim))}
      }`,
  );
}
