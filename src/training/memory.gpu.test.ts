import { expect, test } from 'vitest';
import { SIZES } from '../bench/cases';
import { device } from '../engine/device';
import { readConfig } from '../model/files/config';
import { planAdapter } from '../model/lora';
import { roberta } from '../model/roberta';
import { buildModel } from '../model/spec';
import { smallSpec } from '../model/testing/models';
import { QWEN_CODER_1_5B } from '../model/testing/published';
import { resolveExperiment } from './experiment/resolve';
import { peakMemory, planMemory, takeTwoSteps } from './memoryPlan';

test.each([false, true])(
  'the count of a step is what the device then allocates (checkpointing: %s)',
  async (checkpointing) => {
    const spec = smallSpec({ vocabulary: 301, width: 32, positions: 300 });
    const lengths = { source: 290, target: 30 };
    const experiment = resolveExperiment({
      data: { sourceTokens: lengths.source, targetTokens: lengths.target },
    });
    const memoryPlan = { half: false, checkpointing, microBatchTokens: 640 };
    const counted = await peakMemory(spec, experiment, memoryPlan);

    device().trim();
    const before = device().allocatedBytes();
    const { parameters } = takeTwoSteps(spec, lengths, memoryPlan);
    const allocated = device().allocatedBytes() - before;
    parameters.free();
    expect(counted / allocated).toBeCloseTo(1, 1);
  },
);

test("the thesis's model trains within 6 GB in micro-batches of 1,024 tokens, with no checkpointing", async () => {
  const architecture = { ...SIZES.codebert.architecture, positions: 514, dropout: 0.1 };
  const spec = { family: roberta, architecture };
  const memoryPlan = {
    half: device().info.halfPrecision,
    checkpointing: false,
    microBatchTokens: 1024,
  };
  const bytes = await peakMemory(spec, resolveExperiment('thesis'), memoryPlan);
  console.info(`Peak of ${(bytes / 1e9).toFixed(2)} GB with ${JSON.stringify(memoryPlan)}`);
  expect(bytes).toBeLessThan(6e9);
  expect(bytes).toBeGreaterThan(16 * buildModel(spec).parameters.count);
  expect((await planMemory(spec, resolveExperiment('thesis'))).memoryPlan).toEqual(memoryPlan);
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

  const inSixteenBits = await peakMemory({ ...spec, baseBits: 16 }, experiment, memoryPlan);
  // A block of 32 weights takes 64 bytes in place of 36.
  const more = (buildModel(config).parameters.count * 28) / 32;
  expect((inSixteenBits - bytes) / more).toBeCloseTo(1, 0.5);
});
