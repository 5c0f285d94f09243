import { test } from 'vitest';
import { copyCase, crossEntropyCase, embeddingCase } from '../testing/cases';
import { checkOp, describeKernels, withGpuSettings } from '../testing/compare';
import { checkQuantized } from '../testing/quantized';

describeKernels('a vocabulary table larger than one binding', () => {
  withGpuSettings({ bindingElements: 1024 });

  test('is looked up in parts', () => checkOp(embeddingCase(40, 301, 12)));
  test('is projected onto in parts', () => checkOp(crossEntropyCase(7, 12, 301, 700)));
  test.each(['bf16', 'q8', 'q4'])('is read in parts as %s', (format) =>
    checkQuantized(format, 3, 301, 32),
  );
  test('serves the copy head', () => checkOp(copyCase([3, 2], [9, 4], 12, 301, 700)));
});
