// Attention's forward and backward passes, from the steps of tilesGpu.ts.
import { LOWEST } from '../../webgpu/kernel';
import { eachElement, unroll } from '../../webgpu/shapes';
import { attendEachQuery, suitsEachQuery } from './decodeGpu';
import { headsKernel, keysAndValues } from './headsGpu';
import { eachTile, type TileSteps } from './tilesGpu';
import type { Attention, AttentionGradients } from './types';

/**
 * Runs `code` for each column `c` of this thread's scores. `i` and `j` are the four queries and keys,
 * and `seen` says which are not masked.
 */
const eachColumn = (owns: 'i' | 'j', code: string) => /* wgsl */ `
  for (var c = 0u; c < 4u; c++) {
    let ${owns} = owned;
    let ${owns === 'i' ? 'j' : 'i'} = vec4u(otherFirst + otherLane + LANES * c);
    let seen = sees(i, j, queries, keys);
    ${code}
  }`;

/** Opens a loop over the tiles of keys that a tile of queries sees. */
const EACH_KEY_TILE = /* wgsl */ `
  let head = ownHead;
  let kvHead = head / u.group;
  let keysSeen = select(keys.length, min(keys.length, ownFirst + TILE + keys.length - queries.length), u.causal == 1u);
  for (var otherFirst = 0u; otherFirst < keysSeen; otherFirst += TILE)`;

const KEPT = 'keepFour((queries.start + i) * u.heads + head, j)';

/** Combines a vector across the threads that share its own rows, and declares the result as `name`. */
const acrossLanes = (
  name: string,
  value: string,
  combine: (a: string, b: string) => string,
) => /* wgsl */ `
  factors[otherLane][ownLane] = ${value};
  workgroupBarrier();
  var ${name} = factors[0][ownLane];
  for (var lane = 1u; lane < LANES; lane++) { ${name} = ${combine(name, 'factors[lane][ownLane]')}; }`;

const forward = ({ dots, zeros, scaleRows, addMixed, store }: TileSteps) => /* wgsl */ `
  ${zeros('acc')}
  var highest = vec4f(${LOWEST});
  var total = vec4f();
  ${EACH_KEY_TILE} {
    ${dots('products', ['q', 'head'], ['kv', 'kvHead'])}
    var scores = mat4x4f();
    ${eachColumn('i', 'scores[c] = select(highest, scoresOf(products[c], head, j - i), seen);')}
    ${acrossLanes('raised', 'max(max(highest, max(scores[0], scores[1])), max(scores[2], scores[3]))', (a, b) => `max(${a}, ${b})`)}
    // The online softmax: what has been summed so far is brought to the new highest score.
    let correction = exp(max(highest - raised, vec4f(-80.0)));
    highest = raised;
    total *= correction;
    ${scaleRows('acc', 'correction')}
    var weights = mat4x4f();
    ${eachColumn(
      'i',
      /* wgsl */ `
      let weight = select(vec4f(), exp(scores[c] - highest), seen);
      total += weight;
      weights[c] = weight * ${KEPT};`,
    )}
    ${addMixed('acc', 'weights', ['kv', 'u.kvHeads + kvHead'])}
  }
  workgroupBarrier();
  ${acrossLanes('sum', 'total', (a, b) => `${a} + ${b}`)}
  sum = max(sum, vec4f(1e-30));
  ${scaleRows('acc', '(1.0 / sum)')}
  ${store('acc', ['out', 'head'])}
  if (otherLane < 4u && owned[otherLane] < own.length) {
    set_stats(own.start + owned[otherLane], head, highest[otherLane] + log(sum[otherLane]));
  }`;

export function attendGpu(args: Attention): void {
  const { out, stats, layout } = args;
  if (suitsEachQuery(args))
    attendEachQuery(args, { ranges: layout.keyRanges, stats }, layout.longestKeys);
  else eachTile('attend', args, { side: 'queries', products: 2, write: { out, stats } }, forward);
}

/** From `products` and `dWeights`, declares a column's `weight`, its dropout factor `kept`, and `dScore`. */
const SCORE_GRADIENT = /* wgsl */ `
  let rows = queries.start + min(i, vec4u(queries.length - 1u));
  let logSumExp = vec4f(${unroll(4, (r) => `stats(rows[${r}], head)`, ', ')});
  let delta = vec4f(${unroll(4, (r) => `stats(rows[${r}], u.heads + head)`, ', ')});
  let weight = select(vec4f(), exp(min(scoresOf(products[c], head, j - i) - logSumExp, vec4f(1.0))), seen);
  let kept = ${KEPT};
  let dScore = weight * (dWeights[c] * kept - delta);`;

const queryDots = ({ dots }: TileSteps) =>
  dots('products', ['q', 'head'], ['kv', 'kvHead']) +
  dots('dWeights', ['dOut', 'head'], ['kv', 'u.kvHeads + kvHead']);

const queryGradients = (steps: TileSteps) => /* wgsl */ `
  ${steps.zeros('acc')}
  ${EACH_KEY_TILE} {
    ${queryDots(steps)}
    var dScores = mat4x4f();
    ${eachColumn('i', `${SCORE_GRADIENT} dScores[c] = dScore;`)}
    ${steps.addMixed('acc', 'dScores', ['kv', 'kvHead'])}
  }
  ${steps.store('acc', ['dq', 'head'], 'u.scale')}`;

const biasGradients = (steps: TileSteps) => /* wgsl */ `
  ${EACH_KEY_TILE} {
    ${queryDots(steps)}
    ${eachColumn(
      'i',
      /* wgsl */ `
      ${SCORE_GRADIENT}
      let column = head * (2u * u.reach + 1u) + u.reach + j - i;
      for (var r = 0u; r < 4u; r++) { if (seen[r]) { set_dBias(rows[r], column[r], dScore[r]); } }`,
    )}
  }`;

const keyGradients = ({ dots, zeros, addMixed, store }: TileSteps) => /* wgsl */ `
  ${zeros('dKeys')}
  ${zeros('dValues')}
  let earlierKeys = keys.length - queries.length;
  let firstQuery = select(0u, max(ownFirst, earlierKeys) - earlierKeys, u.causal == 1u);
  for (var head = ownHead * u.group; head < (ownHead + 1u) * u.group; head++) {
    for (var otherFirst = firstQuery; otherFirst < queries.length; otherFirst += TILE) {
      ${dots('products', ['kv', 'ownHead'], ['q', 'head'])}
      ${dots('dWeights', ['kv', 'u.kvHeads + ownHead'], ['dOut', 'head'])}
      var weights = mat4x4f();
      var dScores = mat4x4f();
      ${eachColumn('j', `${SCORE_GRADIENT} weights[c] = weight * kept; dScores[c] = dScore;`)}
      ${addMixed('dValues', 'weights', ['dOut', 'head'])}
      ${addMixed('dKeys', 'dScores', ['q', 'head'])}
    }
  }
  ${store('dKeys', ['dkv', 'ownHead'], 'u.scale')}
  ${store('dValues', ['dkv', 'u.kvHeads + ownHead'])}`;

function writeDeltas(args: Attention, { dOut }: AttentionGradients): void {
  const { out, stats, shape } = args;
  const kernel = headsKernel(args, { read: { out, dOut }, write: { stats } });
  eachElement(
    'attendDeltas',
    { rows: out.rows, columns: shape.heads },
    kernel.args,
    () => /* wgsl */ `
    ${kernel.source()}
    fn each(token: u32, head: u32) {
      var sums = vec4f();
      for (var four = 0u; four < FOURS; four++) { sums += get_out(token, head, four) * get_dOut(token, head, four); }
      set_stats(token, u.heads + head, dot(sums, vec4f(1.0)));
    }`,
  );
}

export function attendBackwardGpu(args: Attention, gradients: AttentionGradients): void {
  const { dOut, dq, dk, dBias } = gradients;
  const read = { dOut, stats: args.stats };
  writeDeltas(args, gradients);
  eachTile(
    'attendQueries',
    args,
    { side: 'queries', products: 3, read, write: { dq } },
    queryGradients,
  );
  if (dBias)
    eachTile(
      'attendBias',
      args,
      { side: 'queries', products: 2, read, write: { dBias } },
      biasGradients,
    );
  const write = { dkv: keysAndValues(dk) };
  eachTile('attendKeys', args, { side: 'keys', products: 4, read, write }, keyGradients);
}
