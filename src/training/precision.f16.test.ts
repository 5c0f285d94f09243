import { expect, test } from 'vitest';
import { expectClose } from '../engine/testing/compare';
import { openModel } from '../model/files/open';
import { buildModel } from '../model/spec';
import { TINY } from '../model/testing/fixtures';
import { backpropagate, folderOf, gradientsOf } from '../model/testing/models';
import { loadWeights } from '../model/weights';
import { resolveExperiment } from './experiment/resolve';
import { planMemory } from './memoryPlan';

const open = (name) =>
  openModel({ folder: folderOf(TINY[name].lora.start), base: folderOf(TINY[name].files) });

test.each([
  ['codebert', true],
  ['t5', false],
  ['flan-t5', false],
  ['qwen2', false],
])('auto precision for %s is f16: %s', async (name, half) => {
  const experiment = resolveExperiment({ data: { sourceTokens: 16, targetTokens: 8 } });
  expect((await planMemory(await open(name), experiment)).memoryPlan.half).toBe(half);
});

test.each(['codebert', 'flan-t5', 'qwen3'])(
  'when asked for, f16 follows f32 with an adapter on %s',
  async (name) => {
    const saved = await open(name);
    const gradients = [];
    for (const half of [true, false]) {
      const model = buildModel(saved);
      await loadWeights(model.parameters, saved.weights);
      await backpropagate(model, TINY[name].examples, { half }, 256);
      gradients.push(Object.values(await gradientsOf(model)).flatMap((values) => [...values]));
    }
    expect(gradients[0]).not.toEqual(gradients[1]);
    expectClose(gradients[0], gradients[1], 3e-2);
  },
);
