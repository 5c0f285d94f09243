// The benchmark's tasks, done by the same code that trains and decodes in the lab.
import { beamSearch } from '../decoding/beamSearch';
import { openDevice } from '../engine/openDevice';
import { roberta } from '../model/roberta';
import { buildModel } from '../model/spec';
import { embedAll } from '../training/embedding';
import { contrastiveObjective } from '../training/objectives/contrastive';
import { generationObjective } from '../training/objectives/generation';
import {
  batchOf,
  DECODING,
  MARGIN,
  SEED,
  SIZES,
  STOPPING,
  type Case,
  type Precision,
  type Prepared,
} from './cases';
import { trainingOn } from './labTraining';

export async function prepare(bench: Case, precision: Precision): Promise<Prepared> {
  const { halfPrecision } = await openDevice(bench.backend);
  const model = buildModel({ family: roberta, architecture: SIZES[bench.size].architecture });
  model.parameters.initialize(SEED);
  const batch = batchOf(bench);
  const sources = batch.map(({ source }) => source);
  const embed = async () => (await embedAll(model, sources, () => Promise.resolve()))[0][0];
  const search = async () => (await beamSearch(model, sources, DECODING, STOPPING))[0][0].score;
  if (bench.task === 'embedding') return { task: embed, precision: 'f32' };
  if (bench.task.startsWith('beam')) return { task: search, precision: 'f32' };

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
  return trainingOn(model, objective, {
    half: halfPrecision && precision === 'auto',
    checkpointing: false,
    microBatchTokens: Infinity,
  });
}
