import { expect, test } from 'vitest';
import { SIZES } from '../bench/cases';
import { readConfig } from '../model/files/config';
import { planAdapter } from '../model/lora';
import { roberta } from '../model/roberta';
import { buildModel } from '../model/spec';
import { QWEN_CODER_1_5B } from '../model/testing/published';
import { resolveExperiment } from './experiment/resolve';
import { planMemory } from './memoryPlan';

test("the thesis's model trains within 6 GB, by a count of its allocations with dispatches skipped", async () => {
  const architecture = { ...SIZES.codebert.architecture, positions: 514, dropout: 0.1 };
  const spec = { family: roberta, architecture };
  const { memoryPlan, bytes } = await planMemory(spec, resolveExperiment('thesis'));
  console.info(`Peak of ${(bytes / 1e9).toFixed(2)} GB with ${JSON.stringify(memoryPlan)}`);
  expect(bytes).toBeLessThan(6e9);
  expect(bytes).toBeGreaterThan(16 * buildModel(spec).parameters.count);
});

test("a LoRA step at Qwen2.5-Coder-1.5B's shape counts under 6 GB", async () => {
  const experiment = resolveExperiment({
    preset: 'pretrained',
    data: { sourceTokens: 256, targetTokens: 64 },
    memory: { budgetGb: 100, microBatchTokens: 640 },
  });
  const config = readConfig(QWEN_CODER_1_5B);
  const spec = { ...config, adapter: planAdapter(config, experiment.model.lora, []), baseBits: 8 };
  const { memoryPlan, bytes } = await planMemory(spec, experiment);
  console.info(
    `Peak of ${(bytes / 1e9).toFixed(2)} GB in 8 bits with ${JSON.stringify(memoryPlan)}`,
  );
  expect(bytes).toBeLessThan(6e9);
  expect(bytes).toBeGreaterThan(buildModel(config).parameters.count);

  const asStored = await planMemory({ ...spec, baseBits: 16 }, resolveExperiment('pretrained'));
  console.info(
    `Peak of ${(asStored.bytes / 1e9).toFixed(2)} GB in 16 bits with ${JSON.stringify(asStored.memoryPlan)}`,
  );
  expect(asStored.bytes).toBeLessThan(6e9);
});
