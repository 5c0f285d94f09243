import { expect, test } from 'vitest';
import { device } from '../engine/device';
import { Random } from '../engine/random';
import { EXAMPLES, newModel } from '../model/testing/models';
import { dummyExamples } from './memoryPlan';
import { generationObjective } from './objectives/generation';
import { Trainer } from './trainer';

function trainerOf(train, epochs) {
  const model = newModel({ encoderLayers: 1, decoderLayers: 1 });
  const objective = generationObjective(
    model,
    { train, validation: [] },
    { contrastiveWeight: 0, temperature: 1 },
  );
  const settings = {
    epochs,
    batchSize: 4,
    optimizer: 'adamw',
    learningRate: 0.01,
    warmup: 0,
    weightDecay: 0,
    clip: 1,
    validations: 1,
  };
  return new Trainer(
    model.parameters,
    objective,
    settings,
    { half: true, checkpointing: false, microBatchTokens: 4096 },
    1,
  );
}

test('a loss scale that overflows is lowered, and the step is taken again', async () => {
  const trainer = trainerOf(EXAMPLES, 10);
  const scale = { value: 2 ** 24, calmSteps: 0 };
  const results = [];
  for (let step = 0; step < 10; step++)
    results.push(await (await trainer.step(step, scale)).result);
  expect(scale.value).toBeLessThan(2 ** 24);
  expect(results.every(({ finite }) => finite)).toBe(true);
  expect(results[9].loss).toBeLessThan(results[0].loss);
});

test('allocated memory stays flat over 2,000 steps on mixed lengths', async () => {
  const random = new Random('lengths');
  const train = Array.from(
    { length: 400 },
    () => dummyExamples(1, { source: 2 + random.below(16), target: 1 + random.below(12) }, 29)[0],
  );
  const trainer = trainerOf(train, 20);
  const scale = { value: 1024, calmSteps: 0 };
  const used = [];
  for (let step = 0; step < 2000; step++) {
    await (
      await trainer.step(step, scale)
    ).result;
    used.push(device().allocatedBytes());
  }
  console.info(
    `Bytes after 200, 1,000 and 2,000 steps: ${[199, 999, 1999].map((step) => used[step]).join(', ')}`,
  );
  expect(used[1999]).toBeLessThan(1.1 * used[499]);
});
