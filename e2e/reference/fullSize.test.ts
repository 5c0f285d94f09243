// The thesis's 12 + 12 layers take two real WebGPU steps in each stage, on one short row. It needs
// 6 GB and, with no GPU, minutes, so CI leaves it out: `npx vitest run --project full-size`.
import { expect, test } from 'vitest';
import { device } from '../../src/engine/device';
import { openModel } from '../../src/model/files/open';
import { buildEncoder, buildModel, resized } from '../../src/model/spec';
import { loadWeights } from '../../src/model/weights';
import { resolveExperiment } from '../../src/training/experiment/resolve';
import { contrastiveObjective } from '../../src/training/objectives/contrastive';
import { generationObjective } from '../../src/training/objectives/generation';
import { Trainer } from '../../src/training/trainer';
import { folderAt, recorded } from './records';

const { base, examples } = recorded('pretrained');
const { encoders, schedule } = resolveExperiment('thesis');

test.each([...encoders, ...schedule])('$name lowers its loss', async (stage) => {
  const folder = folderAt(base);
  const saved = await openModel({ folder, base: folder });
  const model = ('objective' in stage ? buildEncoder : buildModel)(resized(saved, { dropout: 0 }));
  await loadWeights(model.parameters, saved.weights, 1);
  model.parameters.unfreezeTopLayers(stage.unfreezeTopLayers ?? 'all');
  const pairs = examples
    .slice(0, 2)
    .map(({ source, target }) => ({ anchor: source, positive: [0, ...target] }));
  const objective =
    'objective' in stage
      ? { ...contrastiveObjective(model, { pairs, repels: () => true }, stage), size: 2 }
      : generationObjective(model, { train: examples.slice(0, 1), validation: [] }, stage);
  const fit = { half: device().info.halfPrecision, checkpointing: false, microBatchTokens: 4096 };
  const trainer = new Trainer(model.parameters, objective, { ...stage, epochs: 2 }, fit, 1);
  const scale = { value: 256, calmSteps: 0 };
  const first = await (await trainer.step(0, scale)).result;
  const second = await (await trainer.step(0, scale)).result;
  console.info(
    `${stage.name}: loss ${first.loss} then ${second.loss}, ${(device().allocatedBytes() / 1e9).toFixed(2)} GB allocated`,
  );
  trainer.optimizer.dispose();
  model.parameters.free();
  device().trim();
  expect(second.loss).toBeLessThan(first.loss);
});
