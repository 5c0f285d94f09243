import * as tf from '@tensorflow/tfjs';
import { expect, test } from 'vitest';
import { expectClose } from '../engine/testing/compare';
import { EXAMPLES, gradientsOf, newModel } from '../model/testing/models';
import { contrastiveObjective } from '../training/objectives/contrastive';
import { generationObjective } from '../training/objectives/generation';
import { userObjective } from './userObjective';

const STEP = { half: false, checkpointing: false, microBatchTokens: 12, seed: 0, lossScale: 1 };
const rows = [...EXAMPLES.keys()];
const fresh = () => newModel({ dropout: 0 });

async function stepOf(model, objective, batch = rows) {
  await objective.prepare?.(batch, STEP);
  const losses = (await Promise.all(objective.forwardBackward(batch, STEP).losses)).flatMap(
    (part) => [...part],
  );
  return {
    loss: losses.reduce((a, b) => a + b) / losses.length,
    gradients: await gradientsOf(model),
  };
}

function expectSame(actual, expected) {
  expect(actual.loss).toBeCloseTo(expected.loss, 4);
  for (const name in expected.gradients)
    expectClose(actual.gradients[name], expected.gradients[name]);
}

test("a user's mean of log-probabilities has the loss and gradients of the lab's generation", async () => {
  const [ours, theirs] = [fresh(), fresh()];
  const tokens = EXAMPLES.reduce((sum, { target }) => sum + target.length, 0);
  const columns = () => new Map([['fit', { examples: EXAMPLES, model: theirs }]]);
  expectSame(
    await stepOf(
      theirs,
      userObjective(theirs, rows.length, columns, ({ fit }) => tf.div(tf.sum(fit), -tokens)),
    ),
    await stepOf(ours, generationObjective(ours, { train: EXAMPLES }, { contrastiveWeight: 0 })),
  );
});

test("a user's InfoNCE has the loss and gradients of the lab's", async () => {
  const [ours, theirs] = [fresh(), fresh()];
  const pairs = EXAMPLES.map(({ source, target }) => ({ anchor: source, positive: target }));
  const columns = () =>
    new Map(
      ['anchor', 'positive'].map((side) => [side, { sequences: pairs.map((pair) => pair[side]) }]),
    );
  function infoNce({ anchor, positive }) {
    const logits = tf.div(tf.matMul(anchor, positive, false, true), 0.1);
    const ofDiagonal = (matrix) => tf.sum(tf.mul(tf.logSoftmax(matrix), tf.eye(pairs.length)));
    return tf.div(tf.add(ofDiagonal(logits), ofDiagonal(tf.transpose(logits))), -2 * pairs.length);
  }
  const settings = { objective: 'code-summary', temperature: 0.1 };
  expectSame(
    await stepOf(theirs, userObjective(theirs, rows.length, columns, infoNce)),
    await stepOf(ours, contrastiveObjective(ours, { pairs, repels: () => true }, settings)),
  );
});

test('a loss that is not one finite number is refused, and the device stays open', async () => {
  const model = fresh();
  const columns = () => new Map([['fit', { examples: EXAMPLES, model }]]);
  const attempt = (loss) => stepOf(model, userObjective(model, rows.length, columns, loss));
  await expect(attempt(({ fit }) => fit)).rejects.toThrow('one number');
  await expect(attempt(({ fit }) => tf.sum(tf.log(fit)))).rejects.toThrow('not finite');
  expect((await attempt(({ fit }) => tf.mean(fit))).loss).toBeLessThan(0);
});
