// One thread for each token and head, with its vectors in registers and an online softmax.
// Neighbouring threads read the same key at the same time, so those reads are broadcasts.
import { sliceColumns } from '../../matrix';
import { fitsVec4 } from '../../webgpu/bindings';
import { LOWEST, type Arguments } from '../../webgpu/kernel';
import { eachElement, unroll, when } from '../../webgpu/shapes';
import { maskShader } from '../dropout/gpu';
import { maskArguments, type DropoutMask } from '../dropout/mask';
import { queryRanges } from './layout';
import { reachOf, type Attention, type AttentionGradients, type CachedAttention } from './types';

/** Writes WGSL for one head's vector, which is held as `name0`, `name1` and so on. */
function headVectors(headDim: number, wide: boolean) {
  const parts = wide ? headDim / 4 : headDim;
  const zero = wide ? 'vec4f()' : '0.0';
  const column = (head: string, n: number) => `${head} * ${parts}u + ${n}u`;
  const each = (code: (n: number) => string) => unroll(parts, code);
  return {
    load: (name: string, matrix: string, row: string, head = 'head') =>
      each((n) => `let ${name}${n} = ${matrix}(${row}, ${column(head, n)});`),
    zeros: (name: string) => each((n) => `var ${name}${n} = ${zero};`),
    multiply: (name: string, factor: string) => each((n) => `${name}${n} *= ${factor};`),
    addTo: (name: string, factor: string, term: string) =>
      each((n) => `${name}${n} += ${factor} * ${term}${n};`),
    store: (matrix: string, name: string, factor: string, head = 'head') =>
      each((n) => `set_${matrix}(token, ${column(head, n)}, ${name}${n} * ${factor});`),
    dot: (a: string, b: string) => {
      const sum = unroll(parts, (n) => `${a}${n} * ${b}${n}`, ' + ');
      return wide ? `dot(${sum}, vec4f(1.0))` : `(${sum})`;
    },
  };
}
type HeadVectors = ReturnType<typeof headVectors>;

const VECTORS = ['q', 'k', 'v', 'out', 'dOut', 'dq', 'dkv'];
const SMALL_HEAD = 32;

interface Launch extends Pick<Arguments, 'read' | 'write'> {
  /** Whether a thread has a key and its head, as opposed to a query and its head. */
  perKey?: boolean;
  longestKeys: number;
  mask?: DropoutMask;
}

/** `body` sees `token`, and `head` or `kvHead` or both. */
function eachTokenAndHead(
  name: string,
  { q, k, v, shape, bias }: Attention | CachedAttention,
  { perKey = false, longestKeys, mask, ...bindings }: Launch,
  body: (vectors: HeadVectors) => string,
): void {
  const { heads, kvHeads, headDim, scale } = shape;
  const wide = headDim % 4 === 0 && fitsVec4(q, k, v);
  const args = maskArguments(mask, {
    ...bindings,
    wide: wide ? VECTORS : [],
    ints: { heads, reach: reachOf(bias) },
    floats: { scale },
    variant: [headDim, heads / kvHeads],
    flops: 4 * q.rows * longestKeys * q.columns,
  });
  eachElement(
    name,
    perKey ? { rows: kvHeads, columns: k.rows } : { rows: heads, columns: q.rows },
    args,
    (has) => /* wgsl */ `
    ${maskShader(mask)}
    const GROUP = ${heads / kvHeads}u;
    // The key's position less the query's, which may wrap round, finds the bias.
    fn scoreOf(product: f32, head: u32, offset: u32) -> f32 {
      return product * u.scale ${when(has('bias'), '+ bias(head, u.reach + offset)')};
    }
    fn each(${perKey ? 'kvHead' : 'head'}: u32, token: u32) {
      ${when(!perKey, 'let kvHead = head / GROUP;')}
      ${body(headVectors(headDim, wide))}
    }`,
  );
}

/** Attends to the keys `j` from `first` to `end`. `row` finds one, and `position` is the query's own `j`. */
const onlineSoftmax = (
  { load, zeros, multiply, addTo, store, dot }: HeadVectors,
  row: string,
  position: string,
) => /* wgsl */ `
  ${load('query', 'q', 'token')}
  ${zeros('acc')}
  let rowSeed = maskRow(token * u.heads + head);
  var highest = ${LOWEST};
  var total = 0.0;
  for (var j = first; j < end; j++) {
    let row = ${row};
    ${load('key', 'k', 'row', 'kvHead')}
    let score = scoreOf(${dot('query', 'key')}, head, j - ${position});
    if (score > highest) {
      let correction = exp(highest - score);
      ${multiply('acc', 'correction')}
      total *= correction;
      highest = score;
    }
    let weight = exp(score - highest);
    total += weight;
    let kept = weight * keep(rowSeed, j - first);
    ${load('value', 'v', 'row', 'kvHead')}
    ${addTo('acc', 'kept', 'value')}
  }
  ${store('out', 'acc', '(1.0 / total)')}`;

export function attendGpu(args: Attention): void {
  const { q, k, v, out, stats, bias, mask, layout } = args;
  const read = { q, k, v, bias, ranges: layout.keyRanges };
  eachTokenAndHead(
    'attend',
    args,
    { read, write: { out, stats }, mask, longestKeys: layout.longestKeys },
    (vectors) => /* wgsl */ `
    let first = ranges(token, 0u);
    let end = ranges(token, 1u);
    ${onlineSoftmax(vectors, 'j', 'token')}
    set_stats(token, head, highest + log(total));`,
  );
}

export function attendCachedGpu(args: CachedAttention): void {
  const { q, k, v, out, bias, slots } = args;
  eachTokenAndHead(
    'attendCached',
    args,
    { read: { q, k, v, bias, slots }, write: { out }, longestKeys: slots.columns },
    (vectors) => /* wgsl */ `
    let first = 0u;
    let end = slots(token, 0u);
    ${onlineSoftmax(vectors, 'slots(token, 1u + j)', '(end - 1u)')}`,
  );
}

/** Runs `use` for each key `j` that a query sees, with the gradient of its score as `dScore`. */
const eachScoreGradient = ({ load, dot }: HeadVectors, use: string) => /* wgsl */ `
  ${load('query', 'q', 'token')}
  ${load('dResult', 'dOut', 'token')}
  let rowSeed = maskRow(token * u.heads + head);
  let logSumExp = stats(token, head);
  let delta = stats(token, u.heads + head);
  let first = ranges(token, 0u);
  let end = ranges(token, 1u);
  for (var j = first; j < end; j++) {
    ${load('value', 'v', 'j', 'kvHead')}
    let dWeight = ${dot('dResult', 'value')} * keep(rowSeed, j - first);
    ${load('key', 'k', 'j', 'kvHead')}
    let dScore = exp(scoreOf(${dot('query', 'key')}, head, j - token) - logSumExp) * (dWeight - delta);
    ${use}
  }`;

const keyGradients =
  (forKeys: boolean, forValues: boolean) =>
  ({ load, zeros, addTo, store, dot }: HeadVectors) => /* wgsl */ `
  ${load('key', 'k', 'token', 'kvHead')}
  ${when(forKeys, load('value', 'v', 'token', 'kvHead') + zeros('dKey'))}
  ${when(forValues, zeros('dValue'))}
  let end = ranges(token, 1u);
  let index = ranges(token, 2u);
  for (var head = kvHead * GROUP; head < (kvHead + 1u) * GROUP; head++) {
    for (var i = ranges(token, 0u); i < end; i++) {
      let kept = keep(maskRow(i * u.heads + head), index);
      ${load('query', 'q', 'i')}
      let weight = exp(scoreOf(${dot('query', 'key')}, head, token - i) - stats(i, head));
      ${load('dResult', 'dOut', 'i')}
      ${when(forKeys, `let dScore = weight * (${dot('dResult', 'value')} * kept - stats(i, u.heads + head));`)}
      ${when(forKeys, addTo('dKey', 'dScore', 'query'))}
      ${when(forValues, addTo('dValue', 'weight * kept', 'dResult'))}
    }
  }
  ${when(forKeys, store('dkv', 'dKey', 'u.scale', 'kvHead'))}
  ${when(forValues, store('dkv', 'dValue', '1.0', '(u.rows + kvHead)'))}`;

export function attendBackwardGpu(
  args: Attention,
  { dOut, dq, dk, dv, dBias }: AttentionGradients,
): void {
  const { q, k, v, out, stats, bias, mask, layout } = args;
  const shared = { mask, longestKeys: layout.longestKeys };
  eachTokenAndHead(
    'attendDeltas',
    args,
    { ...shared, read: { out, dOut }, write: { stats } },
    ({ load, dot }) => /* wgsl */ `
    ${load('result', 'out', 'token')}
    ${load('dResult', 'dOut', 'token')}
    set_stats(token, u.heads + head, ${dot('result', 'dResult')});`,
  );

  const read = { q, k, v, dOut, stats, bias, ranges: layout.keyRanges };
  eachTokenAndHead(
    'attendQueries',
    args,
    { ...shared, read, write: { dq } },
    (vectors) => /* wgsl */ `
    ${vectors.zeros('acc')}
    ${eachScoreGradient(vectors, vectors.addTo('acc', 'dScore', 'key'))}
    ${vectors.store('dq', 'acc', 'u.scale')}`,
  );
  if (dBias) {
    const write = 'set_dBias(token, head * (2u * u.reach + 1u) + u.reach + j - token, dScore);';
    eachTokenAndHead('attendBias', args, { ...shared, read, write: { dBias } }, (vectors) =>
      eachScoreGradient(vectors, write),
    );
  }

  const perKey = {
    ...shared,
    perKey: true,
    read: { ...read, ranges: queryRanges(layout) },
    write: { dkv: sliceColumns(dk, 0, dk.columns + dv.columns) },
  };
  // The two gradients lie side by side. Only for a small head do both fit in registers at once.
  if (args.shape.headDim <= SMALL_HEAD) {
    eachTokenAndHead('attendKeysValues', args, perKey, keyGradients(true, true));
  } else {
    eachTokenAndHead('attendKeys', args, perKey, keyGradients(true, false));
    eachTokenAndHead('attendValues', args, perKey, keyGradients(false, true));
  }
}
