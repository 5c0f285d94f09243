import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import {
  attentionCase,
  copyCase,
  crossEntropyCase,
  embeddingCase,
  gatedCase,
  linearCase,
  loraCase,
  normCase,
  rmsNormCase,
  spans,
} from '../testing/cases';
import { checkOp, describeKernels, firstMask, onPlainBackend } from '../testing/compare';
import { dropout } from './dropout';
import { meanPool } from './pooling';
import { gatherRows, joinHeads, scaled, splitHeads } from './reshape';
import { rotaryAngles, rotate } from './rotary';

describeKernels('each op and its gradient match the plain definition', () => {
  test.each([
    [1, 1, 1, undefined],
    [67, 13, 131, 'gelu'],
    [3, 72, 68, 'gelu'],
    [600, 8, 12, undefined],
    [40, 530, 37, 'gelu'],
    [5, 7, 9, 'relu'],
  ])('linear: %i rows, %i inputs, %i outputs, %s', (...sizes) => checkOp(linearCase(...sizes)));

  test.each([
    [1, 3, 0],
    [70, 131, 0.3],
  ])('residual norm: %i by %i, dropout %d', (...sizes) => checkOp(normCase(...sizes)));

  test('RMS norm', () => checkOp(rmsNormCase(9, 131)));

  test.each([
    [7, 5, 'silu'],
    [3, 68, 'silu'],
    [7, 13, 'gelu_new'],
  ])('gated unit: %i by %i, %s', (...sizes) => checkOp(gatedCase(...sizes)));

  test.each([0, 0.3])('a LoRA adapter, with dropout %d', (rate) =>
    checkOp(loraCase(67, 13, 9, rate)),
  );

  test('rotary positions turn the first heads, and leave the rest', () => {
    const positions = Int32Array.of(0, 1, 2, 0, 700);
    const frequencies = [1, 0.1, 0.01];
    return checkOp({
      inputs: { x: [5, 18] },
      fused(pass, { x }) {
        rotate(pass, x, rotaryAngles(positions, frequencies), 2);
        return x;
      },
      plain({ x }) {
        const angles = tf.outerProduct([...positions], frequencies);
        const turned = (a, b) => [
          a.mul(angles.cos()).sub(b.mul(angles.sin())),
          b.mul(angles.cos()).add(a.mul(angles.sin())),
        ];
        const halves = x.split(6, 1);
        return tf.concat(
          [...turned(halves[0], halves[1]), ...turned(halves[2], halves[3]), ...halves.slice(4)],
          1,
        );
      },
    });
  });

  test('splitting and joining heads, scaling, and gathering rows', () =>
    checkOp({
      inputs: { x: [5, 9] },
      fused(pass, { x }) {
        const [first, second] = splitHeads(pass, x, [2, 1], 3);
        return gatherRows(
          pass,
          joinHeads(pass, [second, scaled(pass, first, 3)], 5),
          Int32Array.of(4, 1, 4),
        );
      },
      plain({ x }) {
        const [first, second] = x.split([6, 3], 1);
        return tf
          .oneHot([4, 1, 4], 5)
          .toFloat()
          .matMul(tf.concat([second, first.mul(3)], 1));
      },
    }));

  test('embedding, with repeated ids', () => checkOp(embeddingCase(71, 11, 7)));

  test.each([
    { queries: [1, 5, 67], heads: 2, size: 8 },
    { queries: [6, 3], heads: 2, size: 36, dropout: 0.25 },
    { queries: [7, 1, 19], heads: 3, size: 5, causal: true, dropout: 0.25 },
    { queries: [3, 1, 9], keys: [66, 4, 1], heads: 2, size: 8, dropout: 0.25 },
    { queries: [70, 2], heads: 6, kvHeads: 2, size: 64, causal: true, dropout: 0.25 },
    { queries: [35, 3], keys: [75, 3], heads: 2, kvHeads: 1, size: 128, causal: true },
    { queries: [101, 48, 49], keys: [108, 48, 99], heads: 2, kvHeads: 1, size: 6, causal: true },
    { queries: [4, 1], keys: [131, 2], heads: 2, size: 8 },
    { queries: [5, 1, 11], heads: 2, size: 8, buckets: 7, dropout: 0.25 },
    { queries: [6, 9], heads: 2, kvHeads: 1, size: 3, causal: true, buckets: 5 },
  ])('attention: %j', (settings) => checkOp(attentionCase(settings)));

  test.each([
    [1, 4, 2, undefined],
    [13, 7, 131, 500],
  ])('cross-entropy: %i rows of %i over %i tokens', (...sizes) =>
    checkOp(crossEntropyCase(...sizes)),
  );

  test('cross-entropy with the copy head', () =>
    checkOp(copyCase([5, 1, 7], [67, 3, 1], 6, 9, 40)));

  test('dropout', () =>
    checkOp({
      inputs: { x: [9, 15] },
      fused: (pass, { x }) => dropout(pass, x, 0.4),
      plain: ({ x }) => x.mul(firstMask(0.4, 9, 15)),
    }));

  test('mean pooling', () => {
    const sequences = spans([1, 66, 4]);
    return checkOp({
      inputs: { x: [71, 5] },
      fused: (pass, { x }) => meanPool(pass, x, sequences),
      plain: ({ x }) =>
        tf.stack(sequences.map(({ start, length }) => x.slice(start, length).mean(0))),
    });
  });
});

test('a dropout mask drops its rate of values and keeps the mean', async () => {
  const factors = await onPlainBackend(() => firstMask(0.1, 300, 300).dataSync());
  expect(factors.filter((factor) => factor === 0).length / factors.length).toBeCloseTo(0.1, 2);
  expect(factors.reduce((sum, factor) => sum + factor) / factors.length).toBeCloseTo(1, 2);
});
