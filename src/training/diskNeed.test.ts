import { expect, test } from 'vitest';
import { SIZES } from '../bench/cases';
import { roberta } from '../model/roberta';
import { diskBytes } from './diskNeed';
import { resolveExperiment } from './experiment/resolve';

test("the thesis's stages count for what they train, and not for the whole model each", () => {
  const spec = { family: roberta, architecture: SIZES.codebert.architecture };
  const bytes = diskBytes(resolveExperiment('thesis'), spec);
  console.info(`${(bytes / 1e9).toFixed(1)} GB`);
  expect(bytes).toBeGreaterThan(12e9);
  expect(bytes).toBeLessThan(17e9);
});
