import { expect, test } from 'vitest';
import { device } from '../device';
import { allocateFloats, upload } from '../matrix';
import { copyInto } from '../ops/rows';
import { attentionCase, crossEntropyCase, linearCase } from '../testing/cases';
import { checkOp, describeKernels, read } from '../testing/compare';
import { watchOverflow } from './overflow';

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

  test.each([64, 128])('attention with heads of %i', (size) =>
    checkOp({
      ...attentionCase({ queries: [37, 2], heads: 2, kvHeads: 1, size, causal: true }),
      half: true,
      halfInputs: true,
    }),
  );

  test.each([
    [60_000, 60_000, false],
    [-1e5, -65_504, true],
  ])(
    'rounds to 11 bits, and stores %d as %d, with the overflow flag %s',
    async (value, stored, flag) => {
      const narrow = allocateFloats(1, 3, true);
      const { overflowed } = watchOverflow(true, () =>
        copyInto(upload(Float32Array.of(2048.5, value, -0.5), 3), narrow),
      );
      expect([...(await read(narrow))]).toEqual([2048, stored, -0.5]);
      expect(await overflowed).toBe(flag);
    },
  );
});
