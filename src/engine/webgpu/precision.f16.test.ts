import { expect, test } from 'vitest';
import { device } from '../device';
import { allocateFloats, upload } from '../matrix';
import { copyInto } from '../ops/rows';
import { crossEntropyCase, linearCase } from '../testing/cases';
import { checkOp, describeKernels, read } from '../testing/compare';

describeKernels('half precision', () => {
  test('is offered by this adapter', () => {
    expect(device().info.halfPrecision).toBe(true);
  });

  test.each([
    [67, 13, 131, 'gelu'],
    [600, 72, 68, undefined],
  ])('linear: %i rows, %i inputs, %i outputs, %s', (...sizes) =>
    checkOp({ ...linearCase(...sizes), half: true }),
  );

  test('cross-entropy', () => checkOp({ ...crossEntropyCase(13, 8, 131, 500), half: true }));

  test('rounds to 11 bits, and overflows to infinity', async () => {
    const narrow = allocateFloats(1, 3, true);
    copyInto(upload(Float32Array.of(2048.5, 1e5, -0.5), 3), narrow);
    expect([...(await read(narrow))]).toEqual([2048, Infinity, -0.5]);
  });
});
