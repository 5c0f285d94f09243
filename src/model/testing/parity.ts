// Holds the model, the optimisers and beam search to what e2e/reference/small_model.py recorded.
import { expect, test } from 'vitest';
import { beamSearch } from '../../decoding/beamSearch';
import { download, scoped } from '../../engine/matrix';
import { Adafactor } from '../../engine/optimizers/adafactor';
import { AdamW } from '../../engine/optimizers/adamw';
import { measureGradients } from '../../engine/optimizers/clipping';
import { Pass } from '../../engine/pass';
import { expectClose } from '../../engine/testing/compare';
import { pack } from '../packing';
import { roberta } from '../roberta';
import { buildModel } from '../spec';
import { backpropagate, decodeFloats, gradientsOf, logitsOf, STOPPING } from './models';

export function modelOf(fixture) {
  const model = buildModel({ family: roberta, architecture: fixture.architecture });
  expect(model.parameters.names.toSorted()).toEqual(Object.keys(fixture.weights).sort());
  for (const name in fixture.weights)
    model.parameters.write(name, decodeFloats(fixture.weights[name]));
  return model;
}

export function testParity(fixture) {
  const { examples } = fixture;
  const sources = examples.map(({ source }) => source);

  test('hidden states and logits match', async () => {
    const model = modelOf(fixture);
    const hidden = scoped(() => download(model.hiddenStates(new Pass(), pack(sources))));
    expectClose(await hidden, decodeFloats(fixture.hidden));
    expectClose(await logitsOf(model, examples), decodeFloats(fixture.logits));
  });

  test('the loss and every gradient match', async () => {
    const model = modelOf(fixture);
    expect(await backpropagate(model, examples)).toBeCloseTo(fixture.loss, 4);
    for (const [name, gradient] of Object.entries(await gradientsOf(model))) {
      expectClose(gradient, decodeFloats(fixture.gradients[name]), 1e-3, name);
    }
  });

  test.each([
    ['adamw', AdamW],
    ['adafactor', Adafactor],
  ])(
    'the weights match after 20 steps of %s, across changes of frozen layers',
    async (key, Optimizer) => {
      const model = modelOf(fixture);
      const { learningRate, weightDecay, clip } = fixture.training;
      const optimizer = new Optimizer(model.parameters, weightDecay);
      for (const [steps, topLayers] of fixture.schedule) {
        model.parameters.unfreezeTopLayers(topLayers);
        for (let step = 0; step < steps; step++) {
          await backpropagate(model, examples);
          scoped(() => optimizer.step(learningRate, measureGradients(model.parameters, clip)));
        }
      }
      // A softmax ignores the keys' bias, so its gradient is rounding noise, which both optimisers magnify.
      for (const name of model.parameters.names.filter((name) => !name.endsWith('key.bias'))) {
        expectClose(
          await model.parameters.read(name),
          decodeFloats(fixture[key][name]),
          1e-3,
          name,
        );
      }
    },
  );

  test.each(fixture.searches)(
    'beam search finds the same outputs with $settings',
    async ({ settings, tokens, scores }) => {
      const found = (await beamSearch(modelOf(fixture), sources, settings, STOPPING)).flat();
      expect(found.map((hypothesis) => hypothesis.tokens.filter((id) => id !== 2))).toEqual(tokens);
      expectClose(
        found.map(({ score }) => score),
        scores,
      );
    },
  );
}
