// The work that a profile looks at: training steps and decoding, on published models' shapes.
import { beamSearch } from '../decoding/beamSearch';
import { THESIS_DECODING } from '../decoding/settings';
import { device } from '../engine/device';
import { download, scoped } from '../engine/matrix';
import { Adafactor } from '../engine/optimizers/adafactor';
import { measureGradients } from '../engine/optimizers/clipping';
import { sizeOfShape } from '../engine/parameter';
import type { Parameters } from '../engine/parameters';
import { Random } from '../engine/random';
import { buildModel } from '../model/spec';
import { dummyExamples } from '../training/memoryPlan';
import { generationObjective } from '../training/objectives/generation';
import { Trainer } from '../training/trainer';
import type { ProfiledModel } from './report';
import { llamaWithLora, robertaOfWidth } from './shapes';

const SMOLLM2_360M = {
  vocab_size: 49_152,
  hidden_size: 960,
  intermediate_size: 2560,
  num_hidden_layers: 32,
  num_attention_heads: 15,
  num_key_value_heads: 5,
};

const MODELS = {
  small: { spec: () => robertaOfWidth(256, 4, 8192), source: 256, target: 64, beams: 4 },
  codebert: { spec: () => robertaOfWidth(768, 12, 50_265), source: 256, target: 64, beams: 4 },
  'smollm2-360m': { spec: () => llamaWithLora(SMOLLM2_360M), source: 160, target: 16, beams: 1 },
} satisfies Record<ProfiledModel, unknown>;

const BATCH = 8;
const WRITTEN_TOKENS = 16;

/** Repeats one block of random numbers, as drawing each of 360 million takes longer than the profile. */
function fillWeights(parameters: Parameters): void {
  const random = new Random('profile');
  const block = Float32Array.from({ length: 65_521 }, () => 0.02 * random.normal());
  for (const name of parameters.names) {
    const shape = parameters.shapeOf(name);
    if (shape.length === 1) {
      parameters.initialize(0, [name]);
      continue;
    }
    const values = new Float32Array(sizeOfShape(shape));
    for (let at = 0; at < values.length; at += block.length)
      values.set(block.subarray(0, values.length - at), at);
    parameters.write(name, values);
  }
}

export function prepareWorkloads(name: ProfiledModel, rows = BATCH) {
  const { spec: makeSpec, beams, ...lengths } = MODELS[name];
  const spec = makeSpec();
  const model = buildModel(spec);
  const { parameters } = model;
  if (!device().dryRun) fillWeights(parameters);
  const train = dummyExamples(rows, lengths, spec.architecture.vocabulary);
  const trainer = new Trainer(
    parameters,
    generationObjective(model, { train, validation: [] }, { contrastiveWeight: 0, temperature: 1 }),
    {
      epochs: 1e6,
      batchSize: rows,
      optimizer: 'adamw',
      learningRate: 1e-6,
      warmup: 0,
      weightDecay: 0,
      clip: 1,
      validations: 1,
    },
    {
      half: device().info.halfPrecision && spec.family.fitsF16,
      checkpointing: false,
      microBatchTokens: Infinity,
    },
    0,
  );
  const adafactor = new Adafactor(parameters, 0);
  const decoding = { ...THESIS_DECODING, beams, maxTokens: WRITTEN_TOKENS };
  const neverEnding = { endIds: [2], minTokens: WRITTEN_TOKENS };
  return {
    workloads: {
      'training step': async () => (await trainer.step(0, { value: 1024, calmSteps: 0 })).result,
      'Adafactor step': () =>
        scoped(() => {
          const clip = measureGradients(parameters, 1);
          adafactor.step(1e-6, clip);
          return download(clip);
        }),
      'writing one summary': () => beamSearch(model, [train[0].source], decoding, neverEnding),
    },
    free(): void {
      adafactor.dispose();
      parameters.free();
      device().trim();
    },
  };
}
