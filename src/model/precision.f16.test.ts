import { expect, test } from 'vitest';
import { download, scoped } from '../engine/matrix';
import { measureGradients } from '../engine/optimizers/clipping';
import { expectClose } from '../engine/testing/compare';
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

test('too large a loss scale shows in the gradient norm', async () => {
  const model = newModel();
  await backpropagate(model, EXAMPLES, { half: true }, 2 ** 30);
  const [norm] = await scoped(() => download(measureGradients(model.parameters, 1, 2 ** 30)));
  expect(Number.isFinite(norm)).toBe(false);
});
