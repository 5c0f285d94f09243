// What a trained arm writes for the held-out splits, and its measures there.
import { searchParts, writeSummaries } from '../../decoding/summarize';
import type { Space } from '../../metrics/embeddingSpace';
import { scoreRows, summarize } from '../../metrics/scores';
import type { Example, Model } from '../../model/model';
import { buildModel } from '../../model/spec';
import { readLines, storeLines } from '../../storage/files';
import type { Arm } from '../experiment/schema';
import { meanLoss } from '../objectives/generation';
import { stageKey } from '../plan';
import type { ValidationScores } from '../report/report';
import type { RunContext } from './context';
import { probe, probeIdentity } from './encoders';
import { withExamples, type ExampleSource } from './examples';
import type { Finished } from './pipeline';
import type { Stage } from './stage';

/** One seed of an arm. `from` holds its weights, unless those are the starting ones. */
export interface TrainedArm {
  arm: Arm;
  from: Finished | undefined;
  seed: number;
  exampleSource: ExampleSource | undefined;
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

function identityOf(context: RunContext, { from, seed, exampleSource }: TrainedArm): unknown[] {
  return [
    context.identity,
    from?.id,
    seed,
    context.experiment.decoding,
    ...probeIdentity(context),
    ...(exampleSource ? [exampleSource.identity] : []),
  ];
}

function withModel(
  context: RunContext,
  { from, seed }: TrainedArm,
  work: (model: Model) => Promise<void>,
): Promise<void> {
  return context.using(buildModel, async (model) => {
    await context.load(model.parameters, from, seed);
    await work(model);
  });
}

function writeAll(
  { experiment: { decoding }, base }: RunContext,
  stage: Pick<Stage, 'mapBatches'>,
  model: Model,
  examples: readonly Example[],
): Promise<string[]> {
  const batches = searchParts(
    model,
    examples.map(({ source }) => source),
    decoding,
  );
  return stage.mapBatches(batches, (sources, between) =>
    writeSummaries(model, base.tokenizer, sources, decoding, between),
  );
}

export async function decodeArm(context: RunContext, trained: TrainedArm): Promise<ArmOutcome> {
  const { arm, seed, exampleSource } = trained;
  const { memoryPlan } = context;
  async function work(stage: Stage<Measures>): Promise<void> {
    const validation = withExamples(
      context,
      'validation',
      await exampleSource?.choose('validation', stage),
    );
    const shuffled = validation.map(({ target }, row) => ({
      target,
      source: validation[(row + 1) % validation.length].source,
    }));
    const chosen = await exampleSource?.choose('test', stage);
    const nearest = chosen?.map((examples) => examples.at(0)?.summary ?? '');
    await withModel(context, trained, async (model) => {
      const predictions = await writeAll(
        context,
        stage,
        model,
        withExamples(context, 'test', chosen),
      );
      const measures = {
        finalLoss: await meanLoss(model, validation, memoryPlan, stage.tick),
        shuffledLoss: await meanLoss(model, shuffled, memoryPlan, stage.tick),
        space: await probe(context, model, stage),
      };
      const write = async () => ({
        results: await storeLines(predictions),
        ...(nearest && { nearest: await storeLines(nearest) }),
      });
      await stage.commit(write, measures, true);
    });
  }
  const done = await context.pipeline.stage(
    stageKey(seed, 'decode', arm.name),
    identityOf(context, trained),
    work,
  );
  return {
    ...(done.state as Measures),
    id: done.id,
    predictions: await readLines<string>(done, 'results'),
    nearest: done.files.nearest && (await readLines<string>(done, 'nearest')),
  };
}

/** What a sweep chooses by. The loss alone would be blind to decoding, and differ with the vocabulary. */
export async function validateArm(
  context: RunContext,
  trained: TrainedArm,
): Promise<ValidationScores | undefined> {
  const { arm, seed, exampleSource } = trained;
  async function work(stage: Stage<ValidationScores>): Promise<void> {
    const examples = withExamples(
      context,
      'validation',
      await exampleSource?.choose('validation', stage),
    );
    const references = context.corpus.validation.map(({ summary }) => summary);
    await withModel(context, trained, async (model) => {
      const predictions = await writeAll(context, stage, model, examples);
      const { rougeL, smoothedBleu } = summarize(await scoreRows(predictions, references));
      const { retrievalMrr } = (await probe(context, model, stage, 'validation')).metrics;
      await stage.commit(() => Promise.resolve({}), { rougeL, smoothedBleu, retrievalMrr }, true);
    });
  }
  const identity = ['validation', ...identityOf(context, trained)];
  return (await context.pipeline.stage(stageKey(seed, 'validate', arm.name), identity, work)).state;
}
