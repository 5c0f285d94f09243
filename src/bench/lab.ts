// The benchmark's tasks, done by the same code that trains and decodes in the lab.
import { beamSearch } from '../decoding/beamSearch';
import { openDevice } from '../engine/openDevice';
import { roberta } from '../model/roberta';
import { buildModel } from '../model/spec';
import { embedAll } from '../training/embedding';
import { contrastiveObjective } from '../training/objectives/contrastive';
import { generationObjective } from '../training/objectives/generation';
import { FIRST_LOSS_SCALE, Trainer } from '../training/trainer';
import {
  batchOf,
  DECODING,
  LEARNING_RATE,
  MARGIN,
  SEED,
  SIZES,
  STOPPING,
  type Case,
  type Task,
} from './cases';

export async function prepare(bench: Case): Promise<Task> {
  const { halfPrecision } = await openDevice(bench.backend);
  const model = buildModel({ family: roberta, architecture: SIZES[bench.size].architecture });
  model.parameters.initialize(SEED);
  const batch = batchOf(bench);
  const sources = batch.map(({ source }) => source);
  if (bench.task === 'embedding')
    return async () => (await embedAll(model, sources, () => Promise.resolve()))[0][0];
  if (bench.task.startsWith('beam'))
    return async () => (await beamSearch(model, sources, DECODING, STOPPING))[0][0].score;

  let objective = generationObjective(
    model,
    { train: batch, validation: [] },
    { contrastiveWeight: 0, temperature: 1 },
  );
  if (bench.task === 'stage-a') model.parameters.unfreezeTopLayers(0);
  if (bench.task === 'contrastive') {
    for (const parameter of model.parameters.unfrozen)
      parameter.trainable = parameter.names[0].startsWith('encoder.');
    const half = sources.length / 2;
    const pairs = sources
      .slice(0, half)
      .map((anchor, row) => ({ anchor, positive: sources[half + row] }));
    const set = {
      pairs,
      repels: (a: number, b: number, side: string) => side === 'positive' && b === (a + 1) % half,
    };
    objective = {
      ...contrastiveObjective(model, set, {
        objective: 'similar-code',
        negatives: 'random',
        margin: MARGIN,
        temperature: 1,
        batchSize: half,
      }),
      size: half,
    };
  }
  const settings = {
    epochs: 1e6,
    batchSize: objective.size,
    optimizer: 'adamw',
    learningRate: LEARNING_RATE,
    warmup: 0,
    weightDecay: 0,
    clip: 1,
    validations: 1,
  } as const;
  const trainer = new Trainer(
    model.parameters,
    objective,
    settings,
    { half: halfPrecision, checkpointing: false, microBatchTokens: Infinity },
    SEED,
  );
  const scale = { ...FIRST_LOSS_SCALE };
  let step = 0;
  return async () => (await (await trainer.step(step++, scale)).result).loss;
}
