import { expect, test } from 'vitest';
import { dot } from '../../data/vectors';
import { Random } from '../../engine/random';
import { newModel } from '../../model/testing/models';
import { embedAll } from '../embedding';
import { contrastiveObjective } from './contrastive';

const STEP = { half: false, checkpointing: false, microBatchTokens: 4096, seed: 0, lossScale: 1 };

test('each anchor is held against the nearest positive of the training pairs that it may repel', async () => {
  const model = newModel({ dropout: 0 });
  const random = new Random('pairs');
  const tokens = () =>
    Array.from({ length: 5 }, () => 4 + random.below(model.architecture.vocabulary - 4));
  const pairs = Array.from({ length: 30 }, () => ({ anchor: tokens(), positive: tokens() }));
  const repels = (a, b) => (a + b) % 5 !== 0;
  const settings = { objective: 'similar-code', negatives: 'mined', margin: 1 };
  const objective = contrastiveObjective(model, { pairs, repels }, settings);
  await objective.mining.refresh(async () => {});

  const anchors = await embedAll(
    model,
    pairs.map(({ anchor }) => anchor),
  );
  const positives = await embedAll(
    model,
    pairs.map(({ positive }) => positive),
  );
  const cosine = (a, b) => dot(anchors[a], positives[b]);
  const training = [...Array(objective.size).keys()];
  const nearest = training.map(
    (a) =>
      training
        .filter((b) => b !== a && repels(a, b))
        .sort((b, c) => cosine(a, c) - cosine(a, b))[0],
  );
  expect(objective.mining.mined).toEqual(nearest);

  const [losses] = await Promise.all(objective.forwardBackward([3, 8], STEP).losses);
  [3, 8].forEach((row, at) =>
    expect(losses[at]).toBeCloseTo(cosine(row, nearest[row]) - cosine(row, row) + 1, 4),
  );
});
