// Each fused op beside its plain definition, as cases for `checkOp`.
import * as tf from '@tensorflow/tfjs';
import { upload } from '../matrix';
import { activateGated } from '../ops/activation';
import { attention } from '../ops/attention';
import { attentionLayout, pairSpans } from '../ops/attention/layout';
import { RelativeBias } from '../ops/attention/relativeBias';
import { crossEntropy } from '../ops/crossEntropy';
import { embed } from '../ops/embedding';
import { linear } from '../ops/linear';
import { addNorm } from '../ops/norm';
import { pointerScores } from '../ops/pointer';
import { Random } from '../random';
import { firstMask } from './compare';

export function spans(lengths) {
  let end = 0;
  return lengths.map((length) => ({ start: (end += length) - length, length }));
}

export function randomIds(count, limit, purpose = 'ids') {
  const random = new Random(purpose);
  return Int32Array.from({ length: count }, () => random.below(limit));
}

const total = (lengths) => lengths.reduce((sum, length) => sum + length);
const rowsOf = (x, { start, length }) => x.slice([start, 0], [length, -1]);
const project = ({ x, weight, bias }) => x.matMul(weight, false, true).add(bias);

const ACTIVATIONS = {
  gelu: (y) => y.mul(y.div(Math.SQRT2).erf().add(1)).div(2),
  gelu_new: (y) =>
    y
      .mul(
        y
          .add(y.mul(y).mul(y).mul(0.044715))
          .mul(Math.sqrt(2 / Math.PI))
          .tanh()
          .add(1),
      )
      .div(2),
  relu: (y) => y.relu(),
  silu: (y) => y.mul(y.sigmoid()),
};

export const gatedCase = (rows, size, activation) => ({
  inputs: { gateUp: [rows, 2 * size] },
  fused: (pass, { gateUp }) => activateGated(pass, gateUp, activation),
  plain({ gateUp }) {
    const [gate, up] = gateUp.split(2, 1);
    return ACTIVATIONS[activation](gate).mul(up);
  },
});

/** Of two fused projections, only the second has an adapter. */
export const loraCase = (rows, inputs, outputs, dropout) => ({
  inputs: { x: [rows, inputs] },
  weights: {
    weight: [3 + outputs, inputs],
    bias: [1, 3 + outputs],
    a: [2, inputs],
    b: [outputs, 2],
  },
  fused: (pass, { x, weight, bias, a, b }) =>
    linear(pass, x, { weight, bias, adapters: [{ a, b, start: 3, scale: 1.5, dropout }] }, 'gelu'),
  plain({ a, b, ...args }) {
    const update = args.x
      .mul(firstMask(dropout, rows, inputs))
      .matMul(a, false, true)
      .matMul(b, false, true)
      .mul(1.5);
    return ACTIVATIONS.gelu(project(args).add(tf.concat([tf.zeros([rows, 3]), update], 1)));
  },
});

export const rmsNormCase = (rows, width) => ({
  inputs: { x: [rows, width] },
  weights: { weight: [1, width] },
  fused: (pass, { x, weight }) => addNorm(pass, x, { weight, epsilon: 1e-5 }).normed,
  plain: ({ x, weight }) => x.div(x.square().mean(1, true).add(1e-5).sqrt()).mul(weight),
});

export const linearCase = (rows, inputs, outputs, activation) => ({
  inputs: { x: [rows, inputs] },
  weights: { weight: [outputs, inputs], bias: [1, outputs] },
  fused: (pass, args) => linear(pass, args.x, args, activation),
  plain(args) {
    const y = project(args);
    return activation ? ACTIVATIONS[activation](y) : y;
  },
});

export const normCase = (rows, width, dropout) => ({
  inputs: { x: [rows, width], residual: [rows, width] },
  weights: { weight: [1, width], bias: [1, width] },
  fused: (pass, { x, residual, ...norm }) =>
    Object.values(addNorm(pass, x, { ...norm, epsilon: 1e-5 }, { residual, dropout })),
  plain({ x, residual, weight, bias }) {
    const sum = x.mul(firstMask(dropout, rows, width)).add(residual);
    const { mean, variance } = tf.moments(sum, 1, true);
    return [sum, sum.sub(mean).div(variance.add(1e-5).sqrt()).mul(weight).add(bias)];
  },
});

export function embeddingCase(tokens, vocabulary, width) {
  const ids = randomIds(tokens, vocabulary);
  const positionIds = randomIds(tokens, 9, 'positionIds');
  const pick = (table, rows) => tf.oneHot(rows, table.shape[0]).toFloat().matMul(table);
  return {
    weights: { words: [vocabulary, width], positions: [9, width], type: [1, width] },
    fused: (pass, tables) => embed(pass, ids, tables.words, { ...tables, positionIds }),
    plain: ({ words, positions, type }) =>
      pick(words, ids).add(pick(positions, positionIds)).add(type),
  };
}

export function attentionCase({
  queries,
  keys,
  heads,
  kvHeads = heads,
  size,
  causal = false,
  dropout = 0,
  buckets = 0,
}) {
  const width = heads * size;
  const kvWidth = kvHeads * size;
  const bucketOf = (offset) => (offset + 100) % buckets;
  const segments = pairSpans(spans(queries), spans(keys ?? queries));
  const head = (x, span, column) => rowsOf(x, span).slice([0, column], [-1, size]);
  function plainHead({ x, memory = x, table }, segment, h) {
    const values = memory.shape[1] - kvWidth + Math.floor((h * kvHeads) / heads) * size;
    const rows = segment.queries.length;
    const columns = segment.keys.length;
    let scores = head(x, segment.queries, h * size)
      .matMul(head(memory, segment.keys, values - kvWidth), false, true)
      .div(Math.sqrt(size));
    if (table) {
      const ids = Int32Array.from({ length: rows * columns }, (_, at) =>
        bucketOf((at % columns) - Math.floor(at / columns)),
      );
      scores = scores.add(
        tf
          .oneHot(ids, buckets)
          .toFloat()
          .matMul(table.slice([0, h], [-1, 1]))
          .reshape([rows, columns]),
      );
    }
    if (causal)
      scores = scores.add(
        tf
          .range(0, columns)
          .greater(tf.range(columns - rows, columns).expandDims(1))
          .toFloat()
          .mul(-1e9),
      );
    const mask = firstMask(dropout, rows, columns, (i) => (segment.queries.start + i) * heads + h);
    return scores
      .softmax()
      .mul(mask)
      .matMul(head(memory, segment.keys, values));
  }
  return {
    inputs: keys
      ? { x: [total(queries), width], memory: [total(keys), 2 * kvWidth] }
      : { x: [total(queries), width + 2 * kvWidth] },
    weights: buckets ? { table: [buckets, heads] } : {},
    fused(pass, { x, memory = x, table }) {
      const relativeBias = table && new RelativeBias(table, Math.max(...queries) - 1, bucketOf);
      const options = { heads, kvHeads, headDim: size, scale: size ** -0.5, dropout, relativeBias };
      return attention(pass, x, memory, attentionLayout(segments, causal), options);
    },
    plain: (args) =>
      tf.concat(
        segments.map((segment) =>
          tf.concat(
            Array.from({ length: heads }, (_, h) => plainHead(args, segment, h)),
            1,
          ),
        ),
      ),
  };
}

export function crossEntropyCase(rows, width, vocabulary, blockElements) {
  const labels = randomIds(rows, vocabulary);
  return {
    isLoss: true,
    inputs: { x: [rows, width] },
    weights: { weight: [vocabulary, width], bias: [1, vocabulary] },
    fused: (pass, args) => crossEntropy(pass, args.x, args, labels, { blockElements }),
    plain: (args) =>
      project(args).logSoftmax().mul(tf.oneHot(labels, vocabulary).toFloat()).sum(1).neg(),
  };
}

export function copyCase(outputs, sources, width, vocabulary, blockElements) {
  const segments = pairSpans(spans(outputs), spans(sources));
  const labels = randomIds(total(outputs), vocabulary);
  const ids = randomIds(total(sources), vocabulary, 'source');
  const rows = labels.length;
  return {
    isLoss: true,
    inputs: {
      x: [rows, width],
      query: [rows, width],
      memory: [ids.length, width],
      gate: [rows, 1],
    },
    weights: { weight: [vocabulary, width], bias: [1, vocabulary] },
    fused(pass, args) {
      const layout = attentionLayout(segments);
      const scores = pointerScores(pass, args.query, args.memory, layout);
      const copy = { scores, gate: args.gate, sourceIds: upload(ids), ranges: layout.keyRanges };
      return crossEntropy(pass, args.x, args, labels, { copy, blockElements });
    },
    plain(args) {
      const tokens = tf.oneHot(ids, vocabulary).toFloat();
      const copied = segments.map(({ queries, keys }) =>
        rowsOf(args.query, queries)
          .matMul(rowsOf(args.memory, keys), false, true)
          .div(Math.sqrt(width))
          .softmax()
          .matMul(rowsOf(tokens, keys)),
      );
      const gate = args.gate.sigmoid();
      const mixed = project(args)
        .softmax()
        .mul(gate)
        .add(tf.concat(copied).mul(tf.sub(1, gate)));
      return mixed.mul(tf.oneHot(labels, vocabulary).toFloat()).sum(1).log().neg();
    },
  };
}
