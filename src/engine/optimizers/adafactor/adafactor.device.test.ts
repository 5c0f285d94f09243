import { describe, inject, test } from 'vitest';
import { Adafactor } from '.';
import { device } from '../../device';
import { scoped } from '../../matrix';
import { Parameters } from '../../parameters';
import { describeKernels, expectClose, normals, withGpuSettings } from '../../testing/compare';
import { measureGradients } from '../clipping';

const SHAPES = [{ tall: [150, 21] }, { first: [3, 70], second: [67, 70] }, { vector: [131] }];
const [RATE, DECAY, MAX_NORM] = [0.01, 0.1, 20];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Algorithm 4 of https://arxiv.org/abs/1804.04235, for one tensor. */
function plainStep({ value, shape, rowMeans, columnMeans }, gradient, step) {
  const columns = shape.at(-1);
  const beta = 1 - step ** -0.8;
  const blend = (means, belongs) =>
    means.forEach((old, index) => {
      const squares = gradient.filter((_, at) => belongs(at) === index).map((g) => g * g);
      means[index] = beta * old + (1 - beta) * mean(squares);
    });
  blend(rowMeans, (at) => Math.floor(at / columns));
  blend(columnMeans, (at) => at % columns);
  const overall = mean(rowMeans);
  const update = gradient.map(
    (g, at) =>
      g / Math.sqrt((rowMeans[Math.floor(at / columns)] * columnMeans[at % columns]) / overall),
  );
  const stepSize = RATE / Math.max(1, Math.sqrt(mean(update.map((change) => change * change))));
  const kept = shape.length > 1 ? 1 - RATE * DECAY : 1;
  value.forEach((old, at) => (value[at] = old * kept - stepSize * update[at]));
}

async function checkSteps() {
  const parameters = new Parameters();
  const declared = SHAPES.map((shapes) =>
    parameters.define({ shapes, initializer: { deviation: 0.02 } }),
  );
  parameters.initialize(1);
  const tensors = declared.flatMap((parameter) =>
    Object.entries(parameter.spec.shapes).map(([name, shape]) => ({
      parameter,
      name,
      shape,
      value: [...parameters.startingValues(1, name)],
      rowMeans: Array(shape.length > 1 ? shape[0] : 1).fill(0),
      columnMeans: Array(shape.at(-1)).fill(0),
    })),
  );
  const optimizer = new Adafactor(parameters, DECAY);
  // The first gradient is clipped, and the last grows enough for its update to be.
  for (const [index, size] of [1, 0.01, 0.15].entries()) {
    const gradients = tensors.map(({ name, value }) =>
      normals(value.length, name, index).map((g) => g * size),
    );
    const clipping = Math.min(1, MAX_NORM / Math.hypot(...gradients.map((g) => Math.hypot(...g))));
    tensors.forEach((tensor, at) => {
      device().write(tensor.parameter.part(tensor.name, 'gradient'), gradients[at]);
      plainStep(
        tensor,
        Array.from(gradients[at], (g) => g * clipping),
        index + 1,
      );
    });
    scoped(() => optimizer.step(RATE, measureGradients(parameters, MAX_NORM)));
  }
  for (const { name, value } of tensors)
    expectClose(await parameters.read(name), value, 1e-4, name);
}

describeKernels('Adafactor and clipping', () => {
  test('follow their definitions on tall, fused and flat tensors', checkSteps);

  if (inject('backend') === 'webgpu') {
    describe('when a tensor is larger than one binding', () => {
      withGpuSettings({ bindingElements: 1024 });
      test('they still do', checkSteps);
    });
  }
});
