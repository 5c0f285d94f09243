import { expect, test } from 'vitest';
import { SIZES } from '../bench/cases';
import { roberta } from '../model/roberta';
import { buildModel } from '../model/spec';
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
