// One arm: its stages of generative training, and then its outputs on the test split.
import { searchBatches, writeSummaries } from '../../decoding/summarize';
import { device } from '../../engine/device';
import { deriveSeed } from '../../engine/random';
import type { Space } from '../../metrics/embeddingSpace';
import { EncoderDecoder } from '../../model/encoderDecoder';
import { readLines, storeLines } from '../../storage/files';
import { probeEncoder } from '../embedding';
import type { Arm, Phase } from '../experiment/schema';
import { generationObjective, meanLoss } from '../objectives/generation';
import { stageKey } from '../plan';
import type { RunContext } from './context';
import type { Finished, Stage } from './stage';
import { train } from './train';

const SAMPLES = 3;

/** Every arm sees the same batches in the same order at the same `place` in its schedule. */
export function trainPhase(
  context: RunContext,
  arm: Arm,
  phase: Phase,
  place: number,
  from: Finished | undefined,
  seed: number,
): Promise<Finished> {
  const identity = [context.identity, from?.id, seed, place, { ...phase, name: null }];
  return context.pipeline.stage(
    stageKey(seed, 'arm', arm.name, phase.name),
    identity,
    async (stage: Stage) => {
      const model = new EncoderDecoder(context.architecture);
      model.unfreezeTopLayers(phase.unfreezeTopLayers);
      const fresh = context.corpus.validation
        .slice(0, SAMPLES)
        .map(({ code, summary }) => ({ code, reference: summary, outputs: [] }));
      const samples = (stage.view.samples =
        (stage.saved?.files.latest && stage.view.samples) ?? fresh);
      const sources = context.examples.validation.slice(0, SAMPLES).map(({ source }) => source);
      await train(stage, {
        parameters: model.parameters,
        objective: generationObjective(model, context.examples, phase),
        settings: phase,
        memoryPlan: context.memoryPlan,
        seed: deriveSeed(seed, place),
        initialize: () => context.load(model.parameters, from, seed),
        async afterValidation(step) {
          const texts = await writeSummaries(
            model,
            context.base.tokenizer,
            sources,
            context.experiment.decoding,
          );
          texts.forEach((text, index) => samples[index].outputs.push({ step, text }));
        },
        companions: context.storeDescription,
      });
    },
  );
}

interface Measures {
  finalLoss: number;
  /** The validation loss when each summary is given another function's code. */
  shuffledLoss: number;
  space: Space;
}

export interface ArmOutcome extends Measures {
  id: string;
  predictions: string[];
}

export async function decodeArm(
  context: RunContext,
  arm: Arm,
  from: Finished | undefined,
  seed: number,
): Promise<ArmOutcome> {
  const { experiment, examples, base, memoryPlan } = context;
  const identity = [context.identity, from?.id, seed, experiment.decoding];
  const done = await context.pipeline.stage<Measures>(
    stageKey(seed, 'decode', arm.name),
    identity,
    async (stage) => {
      const model = new EncoderDecoder(context.architecture);
      try {
        await context.load(model.parameters, from, seed);
        const batches = searchBatches(
          examples.test.map(({ source }) => source),
          experiment.decoding,
        );
        const predictions = await stage.mapBatches(batches, (sources) =>
          writeSummaries(model, base.tokenizer, sources, experiment.decoding),
        );
        const { validation } = examples;
        const shuffled = validation.map(({ target }, row) => ({
          target,
          source: validation[(row + 1) % validation.length].source,
        }));
        const measures = {
          finalLoss: await meanLoss(model, validation, memoryPlan, stage.tick),
          shuffledLoss: await meanLoss(model, shuffled, memoryPlan, stage.tick),
          space: await probeEncoder(
            model.encoder,
            base.tokenizer,
            experiment.data,
            context.corpus.test,
            stage.tick,
          ),
        };
        await stage.commit(
          async () => ({ results: await storeLines(predictions) }),
          measures,
          true,
        );
      } finally {
        model.parameters.free();
        device().trim();
      }
    },
  );
  return {
    ...(done.state as Measures),
    id: done.id,
    predictions: await readLines<string>(done, 'results'),
  };
}
