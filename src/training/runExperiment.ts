// Takes a run through its stages, from the start or from wherever it was left.
import type { Hub } from '../data/hub/client';
import { device, OutOfMemoryError } from '../engine/device';
import { isCausedBy, messageOf } from '../errors';
import { mean } from '../metrics/scores';
import { saving, storeLines } from '../storage/files';
import { loadParser } from '../python/parser';
import { Stopped } from './control';
import { scheduleOf, seedsOf } from './experiment/resolve';
import type { Arm, Experiment, Phase } from './experiment/schema';
import { planMemory } from './memoryPlan';
import { modelConfigOf } from './modelConfig';
import { planStages } from './plan';
import { changedSinceReport } from './report/report';
import { runLock, runs, type Run } from './run';
import { trainPhase } from './stages/arms';
import { prepareBase } from './stages/base';
import { RunContext } from './stages/context';
import { prepareData } from './stages/data';
import { decodeArm, validateArm } from './stages/decode';
import { pretrainEncoder, probeEncoders } from './stages/encoders';
import { exampleSourceOf } from './stages/examples';
import { Pipeline, type Finished } from './stages/pipeline';
import { scoreTrials, type Trial } from './stages/score';
import type { Watcher } from './stages/stage';

export function newRun(id: string, experiment: Experiment): Run {
  return {
    id,
    createdAt: Date.now(),
    experiment,
    device: device().info,
    status: 'running',
    stages: planStages(experiment),
    models: [],
    memoryBytes: 0,
    files: {},
  };
}

function checkReplay({ replays }: Run, input: 'data' | 'weights', hash: string | null): void {
  if (replays && replays[input] !== hash)
    throw changedSinceReport(input === 'data' ? 'The data has' : 'The pretrained weights have');
}

export async function prepareContext(pipeline: Pipeline, hub: Hub): Promise<RunContext> {
  const { run } = pipeline;
  const { experiment } = run;
  // A model that cannot fit is refused before anything large is fetched.
  const config = await modelConfigOf(experiment, hub);
  run.fit ??= (await planMemory(config, experiment)).memoryPlan;
  const corpus = await prepareData(pipeline, hub);
  checkReplay(run, 'data', corpus.hash);
  const base = await prepareBase(pipeline, corpus, hub);
  checkReplay(run, 'weights', base.hashes.weights);
  return new RunContext(pipeline, hub, corpus, base, config, run.fit, await loadParser());
}

/** Gives each stage its share of the work, now that the data's size is known. */
function weighStages(context: RunContext): void {
  const {
    experiment,
    config,
    pipeline: { run },
  } = context;
  const { train, validation, test } = context.examples;
  const lengths = {
    source: mean(train.map(({ source }) => source.length)),
    target: mean(train.map(({ target }) => target.length)),
  };
  planStages(experiment, {
    spec: config,
    lengths,
    train: train.length,
    validation: validation.length,
    test: test.length,
  }).forEach(({ work }, index) => (run.stages[index].work = work));
}

export async function runTrial(context: RunContext, seed: number): Promise<Trial> {
  const { experiment } = context;
  const offer = (name: string, { id }: Finished, decoder: boolean) =>
    context.pipeline.run.models.push({
      name: experiment.repeats > 1 ? `${name}, seed ${seed}` : name,
      stage: id,
      decoder,
      adapter: context.config.adapter !== undefined,
    });

  const encoders = new Map<string | null, Finished>();
  for (const settings of experiment.encoders) {
    const trained = await pretrainEncoder(context, settings, encoders.get(settings.from), seed);
    encoders.set(settings.name, trained);
    offer(settings.name, trained, false);
  }
  const spaces =
    encoders.size > 0 ? await probeEncoders(context, [...encoders.values()], seed) : [];

  const sourceOf = ({ examples }: Arm | Phase) =>
    exampleSourceOf(context, examples, encoders, seed);
  const arms: Trial['arms'] = [];
  for (const arm of experiment.arms) {
    let latest = encoders.get(arm.encoder);
    let initialLoss: number | undefined;
    for (const [place, phase] of scheduleOf(experiment, arm).entries()) {
      latest = await trainPhase(context, arm, phase, place, latest, seed, await sourceOf(phase));
      initialLoss ??= latest.display.history?.validations[0].loss;
    }
    if (latest && initialLoss !== undefined) offer(arm.name, latest, true);
    const trained = { arm, from: latest, seed, exampleSource: await sourceOf(arm) };
    const outcome = await decodeArm(context, trained);
    const validation = experiment.sweepPoint ? await validateArm(context, trained) : undefined;
    arms.push({ ...outcome, validation, initialLoss: initialLoss ?? outcome.finalLoss });
  }
  return { seed, arms, spaces };
}

async function runToEnd(pipeline: Pipeline, hub: Hub): Promise<void> {
  const { run } = pipeline;
  const context = await prepareContext(pipeline, hub);
  weighStages(context);
  const trials: Trial[] = [];
  for (const seed of seedsOf(run.experiment)) trials.push(await runTrial(context, seed));
  context.freeBase();
  const { report, rows } = await scoreTrials(context, trials);
  await saving(async () => {
    Object.assign(run, {
      report,
      status: 'finished',
      finishedAt: Date.now(),
      secondsLeft: undefined,
      files: { rows: await storeLines(rows) },
    });
    await runs.put(run.id, run);
  });
}

async function recordFailure(run: Run, error: unknown): Promise<void> {
  Object.assign(
    run,
    isCausedBy(error, Stopped)
      ? { status: 'stopped' }
      : { status: 'failed', error: messageOf(error) },
  );
  if (run.fit && error instanceof OutOfMemoryError) {
    run.fit = {
      ...run.fit,
      checkpointing: true,
      microBatchTokens: Math.ceil(run.fit.microBatchTokens / 2),
    };
    run.error = `${messageOf(error)} Resume to go on with micro-batches of half the size.`;
  }
  // With a full disk this fails too, and the run is then listed as interrupted.
  await runs.put(run.id, run).catch(() => undefined);
}

/** Resolves to the run as it ended: finished, stopped or failed. */
export function runExperiment(run: Run, hub: Hub, watcher: Watcher): Promise<Run> {
  return navigator.locks.request(runLock(run.id), { ifAvailable: true }, async (lock) => {
    if (!lock) throw new Error('This run is going on in another tab.');
    Object.assign(run, { status: 'running', error: undefined, models: [], device: device().info });
    watcher.show(run);
    try {
      await runs.put(run.id, run);
      await runToEnd(new Pipeline(run, watcher), hub);
    } catch (error) {
      await recordFailure(run, error);
    }
    return run;
  });
}
