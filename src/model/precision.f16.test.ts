import { expect, test } from 'vitest';
import { expectClose } from '../engine/testing/compare';
import { watchOverflow } from '../engine/webgpu/overflow';
import { backpropagate, EXAMPLES, gradientsOf, newModel } from './testing/models';

test.each([false, true])(
  'mixed precision follows full precision (pre-norm and copy head: %s)',
  async (small) => {
    const [full, mixed] = [0, 1].map(() => newModel({ preNorm: small, copyHead: small }));
    const loss = await backpropagate(full, EXAMPLES, { seed: 3 });
    const mixedLoss = await backpropagate(mixed, EXAMPLES, { seed: 3, half: true }, 1024);
    expect(mixedLoss).not.toBe(loss);
    expect(mixedLoss).toBeCloseTo(loss, 2);
    const expected = await gradientsOf(full);
    const scaled = await gradientsOf(mixed);
    for (const name in expected)
      expectClose(
        scaled[name].map((x) => x / 1024),
        expected[name],
        2e-2,
        name,
        1e-2,
      );
  },
);

test.each([
  [1024, false],
  [2 ** 30, true],
])('with a loss scale of %i, the overflow flag is %s', async (scale, flag) => {
  const { result, overflowed } = watchOverflow(true, () =>
    backpropagate(newModel(), EXAMPLES, { half: true }, scale),
  );
  await result;
  expect(await overflowed).toBe(flag);
});
