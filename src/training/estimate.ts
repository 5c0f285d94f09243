// What a run will cost on this machine. Time is measured on a slice of the model, one layer of each
// stack at its real width, and scaled by arithmetic; memory is counted on the whole model.
import type { Hub } from '../data/hub/client';
import type { SplitName } from '../data/rows';
import { beamSearch } from '../decoding/beamSearch';
import { device } from '../engine/device';
import { download, scoped } from '../engine/matrix';
import { AdamW } from '../engine/optimizers/adamw';
import { measureGradients } from '../engine/optimizers/clipping';
import { countWeights } from '../engine/parameters';
import type { SequenceLengths } from '../model/family';
import { inFirstLayer } from '../model/lora';
import { buildEncoder, buildModel, resized, type ModelSpec } from '../model/spec';
import { diskBytes } from './diskNeed';

import type { Experiment } from './experiment/schema';
import { dummyExamples, planMemory } from './memoryPlan';
import { generationObjective } from './objectives/generation';
import type { MemoryPlan } from './objectives/objective';
import { planStages, type Scale } from './plan';
import { findReused } from './reuse';
import { decodingWork, trainingWork } from './work';

export interface Estimate {
  parameters: number;
  /** Those that train. */
  trainable: number;
  seconds: number;
  memoryBytes: number;
  diskBytes: number;
  memoryPlan: MemoryPlan;
  /** Those that are in storage already, which `seconds` leaves out. */
  reused: string[];
}

/** CodeXGLUE's means, in RoBERTa's tokens, once cut at the usual lengths. */
const USUAL_TOKENS = { source: 132, 'first-paragraph': 15, 'whole-docstring': 36, sections: 36 };
const SLICE_VOCABULARY = 4096;

/** Seconds for one call, once it has compiled its kernels. */
async function time(work: () => Promise<unknown>): Promise<number> {
  await work();
  let best = Infinity;
  for (const start = performance.now(); performance.now() - start < 250;) {
    const before = performance.now();
    await work();
    best = Math.min(best, performance.now() - before);
  }
  return best / 1000;
}

/** Seconds for each operation of training and of decoding, and for each parameter of an update. */
async function measureRates(
  { spec, lengths }: Pick<Scale, 'spec' | 'lengths'>,
  memoryPlan: MemoryPlan,
  { decoding }: Experiment,
) {
  const { architecture, adapter } = spec;
  const vocabulary = Math.min(architecture.vocabulary, SLICE_VOCABULARY);
  const slice = {
    ...resized(spec, {
      encoderLayers: Math.min(1, architecture.encoderLayers),
      decoderLayers: 1,
      vocabulary,
    }),
    adapter: adapter && inFirstLayer(adapter),
  };
  const model = buildModel(slice);
  const { info } = device();
  const tokens = info.backend === 'webgpu' && !info.software ? memoryPlan.microBatchTokens : 512;
  const train = dummyExamples(
    Math.ceil(tokens / (lengths.source + lengths.target)),
    lengths,
    vocabulary,
  );
  const objective = generationObjective(
    model,
    { train, validation: [] },
    { contrastiveWeight: 0, temperature: 1 },
  );
  const optimizer = new AdamW(model.parameters, 0);
  const search = { ...decoding, maxTokens: Math.ceil(lengths.target) };
  const neverEnding = { endIds: [0], minTokens: search.maxTokens - 1 };
  try {
    model.parameters.initialize(0);
    const learning = await time(() =>
      Promise.all(
        objective.forwardBackward([...train.keys()], { ...memoryPlan, seed: 0, lossScale: 1 })
          .losses,
      ),
    );
    const updating = await time(() =>
      scoped(() => {
        const clip = measureGradients(model.parameters, 1);
        optimizer.step(0, clip);
        return download(clip);
      }),
    );
    const searching = await time(() =>
      beamSearch(
        model,
        train.map(({ source }) => source),
        search,
        neverEnding,
      ),
    );
    return {
      training:
        learning / train.length / trainingWork(slice, lengths, { unfreezeTopLayers: 'all' }),
      update: updating / countWeights(model.parameters.trainable),
      decoding: searching / train.length / decodingWork(slice, lengths, decoding.beams),
    };
  } finally {
    model.parameters.free();
    device().trim();
  }
}

/** Returns what gives the experiment's seconds for any sizes of its splits, but for stages that are `reused`. */
export async function measureTiming(
  experiment: Experiment,
  spec: ModelSpec,
  lengths: SequenceLengths,
  memoryPlan: MemoryPlan,
): Promise<(sizes: Record<SplitName, number>, reused?: ReadonlySet<string>) => number> {
  const rates = await measureRates({ spec, lengths }, memoryPlan, experiment);
  const parameters = countWeights(buildModel(spec).parameters.unfrozen);
  const encoderParameters = countWeights(buildEncoder(spec).parameters.unfrozen);
  return (sizes, reused) =>
    planStages(experiment, { spec, lengths, ...sizes })
      .filter(({ key }) => !reused?.has(key))
      .reduce((sum, { kind, work, steps }) => {
        const updated = steps * (kind === 'contrastive' ? encoderParameters : parameters);
        return (
          sum +
          work * (kind === 'decode' ? rates.decoding : rates.training) +
          updated * rates.update
        );
      }, 0);
}

/** `rows` is the number of documented functions in the data, where that is known beforehand. */
export async function estimate(
  experiment: Experiment,
  spec: ModelSpec,
  hub: Hub,
  rows = Infinity,
): Promise<Estimate> {
  const { data } = experiment;
  const { memoryPlan, bytes } = await planMemory(spec, experiment);
  const lengths = {
    source: Math.min(0.9 * data.sourceTokens, USUAL_TOKENS.source),
    target: Math.min(data.targetTokens, USUAL_TOKENS[data.target]),
  };
  const secondsFor = await measureTiming(experiment, spec, lengths, memoryPlan);
  const whole = buildModel(spec).parameters;
  const reused = await findReused(experiment, memoryPlan, hub);
  return {
    parameters: whole.count,
    trainable: countWeights(whole.unfrozen),
    seconds: secondsFor(
      {
        validation: Math.min(data.validation, Math.ceil(0.1 * rows)),
        train: Math.min(data.train, Math.ceil(0.8 * rows)),
        test: Math.min(data.test, Math.ceil(0.1 * rows)),
      },
      reused,
    ),
    reused: [...reused],
    memoryBytes: bytes,
    diskBytes: diskBytes(experiment, spec),
    memoryPlan,
  };
}
