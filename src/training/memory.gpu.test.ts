import { expect, test } from 'vitest';
import { SIZES } from '../bench/cases';
import { EncoderDecoder } from '../model/encoderDecoder';
import { resolveExperiment } from './experiment/resolve';
import { planMemory } from './memoryPlan';

test("the thesis's model trains within 6 GB, by a count of its allocations with dispatches skipped", async () => {
  const architecture = { ...SIZES.codebert.architecture, positions: 514, dropout: 0.1 };
  const { memoryPlan, bytes } = await planMemory(architecture, resolveExperiment('thesis'));
  console.info(`Peak of ${(bytes / 1e9).toFixed(2)} GB with ${JSON.stringify(memoryPlan)}`);
  expect(bytes).toBeLessThan(6e9);
  expect(bytes).toBeGreaterThan(16 * new EncoderDecoder(architecture).parameters.count);
});
