// One thread for each token and head, with its vectors in registers and a running softmax.
// Neighbouring threads read the same key at the same time, so those reads are broadcasts.
import { allocateLike, sliceColumns, type Matrix } from '../../matrix';
import { fitsVec4 } from '../../webgpu/bindings';
import { LOWEST, type Arguments } from '../../webgpu/kernel';
import { eachElement, unroll, when } from '../../webgpu/shapes';
import { maskShader } from '../dropout/gpu';
import { maskArguments } from '../dropout/mask';
import { queryRanges } from './layout';
import type { Attention, AttentionGradients } from './types';

/** Writes WGSL for one head's vector, which is held as `name0`, `name1` and so on. */
function headVectors(size: number, wide: boolean) {
  const parts = wide ? size / 4 : size;
  const zero = wide ? 'vec4f()' : '0.0';
  const column = (n: number, head = 'head') => `${head} * ${parts}u + ${n}u`;
  const each = (code: (n: number) => string) => unroll(parts, code);
  return {
    each,
    load: (name: string, matrix: string, row: string) =>
      each((n) => `let ${name}${n} = ${matrix}(${row}, ${column(n)});`),
    zeros: (name: string) => each((n) => `var ${name}${n} = ${zero};`),
    store: (matrix: string, row: string, name: string, factor: string, head?: string) =>
      each((n) => `set_${matrix}(${row}, ${column(n, head)}, ${name}${n} * ${factor});`),
    dot: (a: string, b: string) => {
      const sum = unroll(parts, (n) => `${a}${n} * ${b}${n}`, ' + ');
      return wide ? `dot(${sum}, vec4f(1.0))` : `(${sum})`;
    },
  };
}

const VECTORS = ['q', 'k', 'v', 'out', 'dOut', 'dq', 'dkv'];
const SMALL_HEAD = 32;

function eachTokenAndHead(
  name: string,
  { q, k, v, heads, mask, layout }: Attention,
  tokens: Matrix,
  bindings: Pick<Arguments, 'read' | 'write'>,
  body: (vectors: ReturnType<typeof headVectors>) => string,
): void {
  const size = q.columns / heads;
  const wide = size % 4 === 0 && fitsVec4(q, k, v);
  const args = maskArguments(mask, {
    ...bindings,
    wide: wide ? VECTORS : [],
    floats: { scale: 1 / Math.sqrt(size) },
    variant: [size],
    flops: 4 * q.rows * layout.longestKeys * q.columns,
  });
  eachElement(
    name,
    { rows: heads, columns: tokens.rows },
    args,
    () => /* wgsl */ `
    ${maskShader(mask)}
    fn each(head: u32, token: u32) {
      let heads = u.rows;
      ${body(headVectors(size, wide))}
    }`,
  );
}

export function attendGpu(args: Attention): void {
  const { q, k, v, out, logSums, layout } = args;
  const bindings = { read: { q, k, v, ranges: layout.keyRanges }, write: { out, logSums } };
  eachTokenAndHead(
    'attend',
    args,
    q,
    bindings,
    ({ each, load, zeros, store, dot }) => /* wgsl */ `
    ${load('query', 'q', 'token')}
    ${zeros('mixed')}
    let rowSeed = maskRow(token * heads + head);
    let first = ranges(token, 0u);
    let end = ranges(token, 1u);
    var highest = ${LOWEST};
    var total = 0.0;
    for (var j = first; j < end; j++) {
      ${load('key', 'k', 'j')}
      let score = ${dot('query', 'key')} * u.scale;
      if (score > highest) {
        let shrink = exp(highest - score);
        ${each((n) => `mixed${n} *= shrink;`)}
        total *= shrink;
        highest = score;
      }
      let weight = exp(score - highest);
      total += weight;
      let kept = weight * keep(rowSeed, j - first);
      ${load('value', 'v', 'j')}
      ${each((n) => `mixed${n} += kept * value${n};`)}
    }
    ${store('out', 'token', 'mixed', '(1.0 / total)')}
    set_logSums(token, head, highest + log(total));`,
  );
}

export function attendBackwardGpu(args: Attention, { dOut, dq, dk, dv }: AttentionGradients): void {
  const { q, k, v, out, logSums, layout } = args;
  // Each query's mean, under its weights, of the weights' gradient. It equals out . dOut.
  const means = allocateLike(logSums);
  eachTokenAndHead(
    'attendMeans',
    args,
    q,
    { read: { out, dOut }, write: { means } },
    ({ load, dot }) => /* wgsl */ `
    ${load('mixed', 'out', 'token')}
    ${load('pull', 'dOut', 'token')}
    set_means(token, head, ${dot('mixed', 'pull')});`,
  );

  const read = { q, k, v, dOut, logSums, means };
  const ofQueries = { read: { ...read, ranges: layout.keyRanges }, write: { dq } };
  eachTokenAndHead(
    'attendQueries',
    args,
    q,
    ofQueries,
    ({ each, load, zeros, store, dot }) => /* wgsl */ `
    ${load('query', 'q', 'token')}
    ${load('pull', 'dOut', 'token')}
    ${zeros('sum')}
    let rowSeed = maskRow(token * heads + head);
    let logSum = logSums(token, head);
    let mean = means(token, head);
    let first = ranges(token, 0u);
    let end = ranges(token, 1u);
    for (var j = first; j < end; j++) {
      ${load('value', 'v', 'j')}
      let dWeight = ${dot('pull', 'value')} * keep(rowSeed, j - first);
      ${load('key', 'k', 'j')}
      let dScore = exp(${dot('query', 'key')} * u.scale - logSum) * (dWeight - mean);
      ${each((n) => `sum${n} += dScore * key${n};`)}
    }
    ${store('dq', 'token', 'sum', 'u.scale')}`,
  );

  // The two gradients lie side by side. Only for a small head do both fit in registers at once.
  const ranges = queryRanges(layout);
  const dkv = sliceColumns(dk, 0, dk.columns + dv.columns);
  for (const [forKeys, forValues] of q.columns / args.heads <= SMALL_HEAD
    ? [[true, true]]
    : [
        [true, false],
        [false, true],
      ]) {
    eachTokenAndHead(
      `attendKeys/${forKeys}/${forValues}`,
      args,
      k,
      { read: { ...read, ranges }, write: { dkv } },
      ({ each, load, zeros, store, dot }) => /* wgsl */ `
        ${load('key', 'k', 'token')}
        ${when(forKeys, load('value', 'v', 'token') + zeros('dKey'))}
        ${when(forValues, zeros('dValue'))}
        let end = ranges(token, 1u);
        let place = ranges(token, 2u);
        for (var i = ranges(token, 0u); i < end; i++) {
          let kept = keep(maskRow(i * heads + head), place);
          ${load('query', 'q', 'i')}
          let weight = exp(${dot('query', 'key')} * u.scale - logSums(i, head));
          ${load('pull', 'dOut', 'i')}
          ${when(forKeys, `let dScore = weight * (${dot('pull', 'value')} * kept - means(i, head));`)}
          ${when(
            forKeys,
            each((n) => `dKey${n} += dScore * query${n};`),
          )}
          ${when(
            forValues,
            each((n) => `dValue${n} += weight * kept * pull${n};`),
          )}
        }
        ${when(forKeys, store('dkv', 'token', 'dKey', 'u.scale'))}
        ${when(forValues, store('dkv', 'token', 'dValue', '1.0', '(heads + head)'))}`,
    );
  }
}
