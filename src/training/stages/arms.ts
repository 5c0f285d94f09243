// One arm: its stages of generative training, and then its outputs on the test split.
import type { Pair } from '../../data/pairs';
import type { SplitName } from '../../data/rows';
import { searchParts, writeSummaries } from '../../decoding/summarize';
import { deriveSeed } from '../../engine/random';
import type { Space } from '../../metrics/embeddingSpace';
import type { Example, Model } from '../../model/model';
import { buildModel } from '../../model/spec';
import { readLines, storeLines } from '../../storage/files';
import { exampleUsersOf } from '../experiment/resolve';
import type { Arm, Phase } from '../experiment/schema';
import { generationObjective, meanLoss } from '../objectives/generation';
import { stageKey } from '../plan';
import type { RunContext } from './context';
import { probe, probeIdentity } from './encoders';
import { withExamples, type ExampleSource } from './examples';
import type { Finished } from './pipeline';
import type { Stage } from './stage';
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
  exampleSource: ExampleSource | undefined,
): Promise<Finished> {
  const { experiment, base } = context;
  async function work(
    stage: Stage,
    model: Model,
    examples: Record<'train' | 'validation', Example[]>,
  ): Promise<void> {
    model.parameters.unfreezeTopLayers(phase.unfreezeTopLayers);
    const fresh = context.corpus.validation
      .slice(0, SAMPLES)
      .map(({ code, summary }) => ({ code, reference: summary, outputs: [] }));
    const samples = (stage.saved?.files.latest && stage.view.samples) ?? fresh;
    stage.view.samples = samples;
    const sources = examples.validation.slice(0, SAMPLES).map(({ source }) => source);
    await train(context, stage, {
      parameters: model.parameters,
      objective: generationObjective(model, examples, phase, (target) =>
        base.tokenizer.targetAsSource(target),
      ),
      settings: phase,
      from,
      seed,
      orderSeed: deriveSeed(seed, place),
      // The stage before ended with the weights that it validated best. Examples may change the prompts.
      startingLoss:
        place > 0 && exampleUsersOf(experiment).length === 0
          ? from?.display.history?.best?.loss
          : undefined,
      async afterValidation(step) {
        const texts = await writeSummaries(model, base.tokenizer, sources, experiment.decoding);
        texts.forEach((text, index) => samples[index].outputs.push({ step, text }));
      },
    });
  }
  return context.pipeline.stage(
    stageKey(seed, 'arm', arm.name, phase.name),
    [
      context.identity,
      from?.id,
      seed,
      place,
      { ...phase, name: null, examples: exampleSource?.identity },
    ],
    async (stage: Stage) => {
      const prompts = async (split: SplitName) =>
        withExamples(context, split, await exampleSource?.choose(split, stage));
      const examples = { validation: await prompts('validation'), train: await prompts('train') };
      await context.using(buildModel, (model) => work(stage, model, examples));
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
  /** The summary of each test function's best example, if its prompt has examples. */
  nearest?: string[];
}

export async function decodeArm(
  context: RunContext,
  arm: Arm,
  from: Finished | undefined,
  seed: number,
  exampleSource: ExampleSource | undefined,
): Promise<ArmOutcome> {
  const { experiment, base, memoryPlan } = context;
  async function work(
    stage: Stage<Measures>,
    model: Model,
    chosen: Partial<Record<SplitName, Pair[][]>>,
  ): Promise<void> {
    await context.load(model.parameters, from, seed);
    const batches = searchParts(
      model,
      withExamples(context, 'test', chosen.test).map(({ source }) => source),
      experiment.decoding,
    );
    const predictions = await stage.mapBatches(batches, (sources, between) =>
      writeSummaries(model, base.tokenizer, sources, experiment.decoding, between),
    );
    const validation = withExamples(context, 'validation', chosen.validation);
    const shuffled = validation.map(({ target }, row) => ({
      target,
      source: validation[(row + 1) % validation.length].source,
    }));
    const measures = {
      finalLoss: await meanLoss(model, validation, memoryPlan, stage.tick),
      shuffledLoss: await meanLoss(model, shuffled, memoryPlan, stage.tick),
      space: await probe(context, model, stage),
    };
    const nearest = chosen.test?.map((examples) => examples.at(0)?.summary ?? '');
    const write = async () => ({
      results: await storeLines(predictions),
      ...(nearest && { nearest: await storeLines(nearest) }),
    });
    await stage.commit(write, measures, true);
  }
  const done = await context.pipeline.stage<Measures>(
    stageKey(seed, 'decode', arm.name),
    [
      context.identity,
      from?.id,
      seed,
      experiment.decoding,
      ...probeIdentity(context),
      ...(exampleSource ? [exampleSource.identity] : []),
    ],
    async (stage) => {
      const chosen = {
        validation: await exampleSource?.choose('validation', stage),
        test: await exampleSource?.choose('test', stage),
      };
      await context.using(buildModel, (model) => work(stage, model, chosen));
    },
  );
  return {
    ...(done.state as Measures),
    id: done.id,
    predictions: await readLines<string>(done, 'results'),
    nearest: done.files.nearest && (await readLines<string>(done, 'nearest')),
  };
}
