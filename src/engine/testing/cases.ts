// Each fused op beside its plain definition, as cases for `checkOp`.
import * as tf from '@tensorflow/tfjs';
import { upload } from '../matrix';
import { attention } from '../ops/attention';
import { attentionLayout, pairSpans } from '../ops/attention/layout';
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

export const linearCase = (rows, inputs, outputs, activation) => ({
  inputs: { x: [rows, inputs] },
  weights: { weight: [outputs, inputs], bias: [1, outputs] },
  fused: (pass, args) => linear(pass, args.x, args, activation),
  plain(args) {
    const y = project(args);
    return activation ? y.mul(y.div(Math.SQRT2).erf().add(1)).div(2) : y;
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
    fused: (pass, tables) => embed(pass, ids, positionIds, tables),
    plain: ({ words, positions, type }) =>
      pick(words, ids).add(pick(positions, positionIds)).add(type),
  };
}

export function attentionCase({ queries, keys, heads, size, causal = false, dropout = 0 }) {
  const width = heads * size;
  const segments = pairSpans(spans(queries), spans(keys ?? queries));
  const head = (x, span, column) => rowsOf(x, span).slice([0, column], [-1, size]);
  function plainHead({ x, memory = x }, segment, h) {
    const values = memory.shape[1] - width + h * size;
    const rows = segment.queries.length;
    const columns = segment.keys.length;
    let scores = head(x, segment.queries, h * size)
      .matMul(head(memory, segment.keys, values - width), false, true)
      .div(Math.sqrt(size));
    if (causal)
      scores = scores.add(
        tf.linalg
          .bandPart(tf.ones([rows, rows]), -1, 0)
          .sub(1)
          .mul(1e9),
      );
    const mask = firstMask(dropout, rows, columns, (i) => (segment.queries.start + i) * heads + h);
    return scores
      .softmax()
      .mul(mask)
      .matMul(head(memory, segment.keys, values));
  }
  return {
    inputs: keys
      ? { x: [total(queries), width], memory: [total(keys), 2 * width] }
      : { x: [total(queries), 3 * width] },
    fused: (pass, { x, memory = x }) =>
      attention(pass, x, memory, attentionLayout(segments, causal), { width, heads, dropout }),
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
