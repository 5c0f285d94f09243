// One stage of an arm's generative training.

import type { SplitName } from '../../data/rows';
import { writeSummaries } from '../../decoding/summarize';
import { deriveSeed } from '../../engine/random';

import type { Example, Model } from '../../model/model';
import { buildModel } from '../../model/spec';

import { exampleUsersOf } from '../experiment/resolve';
import type { Arm, Phase } from '../experiment/schema';
import { generationObjective } from '../objectives/generation';
import { stageKey } from '../plan';
import type { RunContext } from './context';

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
      readsExamples: exampleSource !== undefined,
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
