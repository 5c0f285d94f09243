import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import {
  attentionCase,
  copyCase,
  crossEntropyCase,
  embeddingCase,
  linearCase,
  normCase,
  spans,
} from '../testing/cases';
import { checkOp, describeKernels, firstMask, onPlainBackend } from '../testing/compare';
import { dropout } from './dropout';
import { meanPool } from './pooling';

describeKernels('each op and its gradient match the plain definition', () => {
  test.each([
    [1, 1, 1, undefined],
    [67, 13, 131, 'gelu'],
    [3, 72, 68, 'gelu'],
    [600, 8, 12, undefined],
  ])('linear: %i rows, %i inputs, %i outputs, %s', (...sizes) => checkOp(linearCase(...sizes)));

  test.each([
    [1, 3, 0],
    [70, 131, 0.3],
  ])('residual norm: %i by %i, dropout %d', (...sizes) => checkOp(normCase(...sizes)));

  test('embedding, with repeated ids', () => checkOp(embeddingCase(71, 11, 7)));

  test.each([
    { queries: [1, 5, 67], heads: 2, size: 8 },
    { queries: [6, 3], heads: 2, size: 36, dropout: 0.25 },
    { queries: [7, 1, 19], heads: 3, size: 5, causal: true, dropout: 0.25 },
    { queries: [3, 1, 9], keys: [66, 4, 1], heads: 2, size: 8, dropout: 0.25 },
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
