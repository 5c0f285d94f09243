import { expect, test } from 'vitest';
import { beamSearch } from '../decoding/beamSearch';
import { download, scoped } from '../engine/matrix';
import { Pass } from '../engine/pass';
import { expectClose } from '../engine/testing/compare';
import { backpropagate, EXAMPLES, gradientsOf, newModel, STOPPING } from './testing/models';

const lossesOf = (model, examples) => scoped(() => download(model.losses(new Pass(), examples)));

test('a later token cannot affect an earlier one', async () => {
  const model = newModel();
  const { source } = EXAMPLES[2];
  const before = await lossesOf(model, [{ source, target: [8, 6, 25, 4, 13, 2] }]);
  const after = await lossesOf(model, [{ source, target: [8, 6, 25, 19, 13, 2] }]);
  expect(after.slice(0, 3)).toEqual(before.slice(0, 3));
  expect(after[4]).not.toBe(before[4]);
});

test('one packed sequence cannot affect another', async () => {
  const model = newModel();
  const alone = await Promise.all(EXAMPLES.map((example) => lossesOf(model, [example])));
  expectClose(
    await lossesOf(model, EXAMPLES),
    alone.flatMap((losses) => [...losses]),
    1e-6,
  );
});

test.each([false, true])(
  'gradient checkpointing changes no gradient (pre-norm: %s)',
  async (preNorm) => {
    const plain = newModel({ preNorm });
    const checkpointed = newModel({ preNorm });
    await backpropagate(plain, EXAMPLES, { seed: 5 });
    await backpropagate(checkpointed, EXAMPLES, { seed: 5, checkpointing: true });
    const expected = await gradientsOf(plain);
    const actual = await gradientsOf(checkpointed);
    for (const name in expected) expectClose(actual[name], expected[name], 1e-4, name);
  },
);

test('frozen layers get no gradient, and the others get theirs in full', async () => {
  const whole = newModel();
  const frozen = newModel();
  frozen.parameters.unfreezeTopLayers(1);
  await backpropagate(whole, EXAMPLES);
  await backpropagate(frozen, EXAMPLES);
  const expected = await gradientsOf(whole);
  const actual = await gradientsOf(frozen);
  for (const name in expected) {
    const learns = /^decoder\.|^encoder\.encoder\.layer\.1\./.test(name);
    expectClose(
      actual[name],
      expected[name].map((x) => (learns ? x : 0)),
      1e-4,
      name,
    );
  }
});

test('cached decoding with the copy head gives the scores of teacher forcing', async () => {
  const model = newModel();
  const settings = {
    beams: 3,
    maxTokens: 5,
    lengthPenalty: 0,
    repetitionPenalty: 1,
    earlyStopping: false,
  };
  const found = await beamSearch(
    model,
    EXAMPLES.map(({ source }) => source),
    settings,
    STOPPING,
  );
  for (const [index, { source }] of EXAMPLES.entries()) {
    for (const { tokens, score } of found[index]) {
      const losses = await lossesOf(model, [{ source, target: tokens }]);
      expect(-losses.reduce((sum, loss) => sum + loss)).toBeCloseTo(score, 4);
    }
  }
});
