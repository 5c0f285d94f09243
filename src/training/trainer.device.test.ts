import { expect, test } from 'vitest';
import { pairsOf } from '../data/pairs';
import { starterRows } from '../data/starter';
import { sourceText, targetText } from '../data/text';
import { learnVocabulary } from '../data/tokenizer/learn';
import { beamSearch } from '../decoding/beamSearch';
import { THESIS_DECODING } from '../decoding/settings';
import { expectClose } from '../engine/testing/compare';
import { RobertaTokenizer } from '../model/roberta/tokenizer';
import { EXAMPLES, gradientsOf, newModel, smallSpec, STOPPING } from '../model/testing/models';
import { resolveExperiment } from './experiment/resolve';
import { planMemory } from './memoryPlan';
import { contrastiveObjective } from './objectives/contrastive';
import { generationObjective } from './objectives/generation';
import { FIRST_LOSS_SCALE, Trainer } from './trainer';

const PLAN = { half: false, checkpointing: false, microBatchTokens: 4096 };
const SETTINGS = {
  epochs: 1,
  batchSize: 16,
  optimizer: 'adamw',
  learningRate: 0.01,
  warmup: 0.1,
  weightDecay: 0,
  clip: 1,
  validations: 1,
};
const generation = (model, train, contrastiveWeight = 0) =>
  generationObjective(model, { train, validation: [] }, { contrastiveWeight, temperature: 0.1 });

async function lossesOf(model, train, changes) {
  const trainer = new Trainer(
    model.parameters,
    generation(model, train),
    { ...SETTINGS, ...changes },
    PLAN,
    1,
  );
  const losses = [];
  for (let step = 0; step < trainer.steps; step++)
    losses.push((await (await trainer.step(step, { ...FIRST_LOSS_SCALE })).result).loss);
  return losses;
}

test('a small model memorises 32 real pairs, and beam search gives them back', async () => {
  const documented = pairsOf(
    (await starterRows()).filter(({ kind }) => kind === 'function'),
    'first-paragraph',
  );
  const pairs = [
    ...new Map(
      documented
        .filter(({ summary }) => summary.length < 28)
        .map((pair) => [pair.name.split('.').at(-1), pair]),
    ).values(),
  ].slice(0, 32);
  const texts = pairs.map(
    ({ code, summary }) => sourceText(code.slice(0, 30), true) + targetText(summary, true),
  );
  const tokenizer = new RobertaTokenizer(learnVocabulary([...texts, ...texts], 640), true);
  const train = pairs.map(({ code, summary }) => ({
    source: tokenizer.encodeSource(code, 8),
    target: tokenizer.encodeTarget(summary),
  }));
  const model = newModel({
    vocabulary: 640,
    width: 32,
    feedForward: 32,
    encoderLayers: 1,
    decoderLayers: 1,
    positions: 40,
    dropout: 0,
  });
  await lossesOf(model, train, { epochs: 60, learningRate: 0.015 });
  const found = await beamSearch(
    model,
    train.map(({ source }) => source),
    { ...THESIS_DECODING, maxTokens: 24, earlyStopping: false },
    STOPPING,
  );
  expect(found.map(([best]) => best.tokens)).toEqual(train.map(({ target }) => target));
  expect(found).toHaveLength(32);
});

test('the same seed gives identical losses, dropout and all', async () => {
  const run = () => lossesOf(newModel(), EXAMPLES, { epochs: 3, batchSize: 2 });
  expect(await run()).toEqual(await run());
});

const SET = {
  pairs: EXAMPLES.map(({ source, target }) => ({ anchor: source, positive: [0, ...target] })),
  repels: () => true,
};
const contrast = (objective) => (model) =>
  contrastiveObjective(model, SET, {
    objective,
    negatives: 'random',
    margin: 1,
    temperature: 0.1,
    batchSize: 3,
  });

test.each([
  ['generation', (model) => generation(model, EXAMPLES)],
  ['generation joined with InfoNCE', (model) => generation(model, EXAMPLES, 0.5)],
  ['triplets', contrast('similar-code')],
  ['InfoNCE', contrast('code-summary')],
])('the gradient of %s does not depend on the micro-batch', async (_, objectiveOf) => {
  const gradients = [];
  for (const microBatchTokens of [4096, 1]) {
    const model = newModel({ dropout: 0 });
    await Promise.all(
      objectiveOf(model).forwardBackward([0, 1, 2], {
        ...PLAN,
        microBatchTokens,
        seed: 1,
        lossScale: 1,
      }).losses,
    );
    gradients.push(Object.values(await gradientsOf(model)).flatMap((values) => [...values]));
  }
  expect(Math.max(...gradients[0])).toBeGreaterThan(0.01);
  expectClose(gradients[1], gradients[0]);
});

test('a model over the memory budget is refused before it starts', async () => {
  const experiment = resolveExperiment({ memory: { budgetGb: 1e-5 } });
  await expect(planMemory(smallSpec({ positions: 70 }), experiment)).rejects.toThrow(
    /needs .* GB, more than/,
  );
});
