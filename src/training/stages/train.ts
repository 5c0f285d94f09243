// The one training loop: steps, validation, the best weights, checkpoints, and resuming from one.
import { device } from '../../engine/device';
import type { Optimizer } from '../../engine/optimizers/optimizer';
import type { Parameters } from '../../engine/parameters';
import { readSafetensors, writeSafetensors } from '../../model/files/safetensors';
import { onDevice, readWhole, type TensorFile } from '../../model/files/tensors';
import { tensorsOf, weightsFileOf } from '../../model/files/write';
import type { StoredRecord } from '../../storage/database';
import { fileOf, readJson, storeFile, storeJson } from '../../storage/files';
import type { TrainingSettings } from '../experiment/schema';
import { addResult, newHistory, type History } from '../history';
import type { Objective } from '../objectives/objective';
import { Trainer, type StepResult } from '../trainer';
import type { RunContext } from './context';
import type { Stage } from './stage';

export interface Training {
  parameters: Parameters;
  objective: Objective;
  settings: TrainingSettings;
  /** Any functions that it learns from besides those of the training split. */
  codes?: string[];
  /** Whether its prompts have examples. */
  readsExamples?: boolean;
  /** The stage that it starts from, and the seed of any weights that neither that nor the base has. */
  from: StoredRecord | undefined;
  seed: number;
  /** Decides the batches and the dropout. */
  orderSeed: number;
  /** The starting weights' validation loss, if it is known. */
  startingLoss?: number;
  afterValidation?: (step: number) => Promise<void>;
  /** Called at the start, and at even stretches after it. */
  snapshot?: (step: number) => Promise<void>;
}

const SNAPSHOTS = 16;

const stateOf = (optimizer: Optimizer): TensorFile =>
  new Map(Array.from(optimizer.state(), ([name, matrix]) => [name, onDevice(matrix)]));

async function restoreOptimizer(
  saved: StoredRecord,
  optimizer: Optimizer,
  history: History,
): Promise<void> {
  const state = await readSafetensors(fileOf(saved, 'optimizer'));
  for (const [name, matrix] of optimizer.state()) {
    const tensor = state.get(name);
    if (!tensor) throw new Error(`The checkpoint lacks ${name}.`);
    device().write(matrix, await readWhole(tensor));
  }
  optimizer.resumeAfter(
    history.step - history.skipped.filter((step) => step < history.step).length,
  );
}

class Loop {
  /** The file that holds the best weights. */
  private readonly best: string;
  private readonly trainer: Trainer;
  private readonly history: History;
  private pending: Promise<StepResult> | undefined;
  private readonly pace = { tokens: 0, seconds: 0 };

  constructor(
    private readonly context: RunContext,
    private readonly stage: Stage,
    private readonly training: Training,
  ) {
    const { parameters, objective, settings, orderSeed } = training;
    this.best = weightsFileOf(context.config);
    this.trainer = new Trainer(parameters, objective, settings, context.memoryPlan, orderSeed);
    this.history = stage.view.history = stage.saved
      ? (stage.view.history ?? newHistory())
      : newHistory();
  }

  async run(): Promise<void> {
    const { context, stage, trainer, history, training } = this;
    const { parameters, from, seed } = training;
    const { steps } = trainer;
    const { mining } = training.objective;
    try {
      await stage.tick({ done: history.step, total: steps });
      if (stage.saved?.files.latest) {
        await context.load(parameters, stage.saved, seed, 'latest');
        await restoreOptimizer(stage.saved, trainer.optimizer, history);
        if (mining) mining.mined = await readJson(stage.saved, 'mined');
      } else {
        await context.load(parameters, from, seed);
        await training.snapshot?.(0);
        await this.validate(training.startingLoss);
        // Untrained weights would mine noise, so those wait for the first validation.
        if (from ?? context.base.weights) await mining?.refresh(stage.tick);
      }
      const endsStretch = (stretches: number) =>
        Math.floor((history.step * stretches) / steps) >
        Math.floor(((history.step - 1) * stretches) / steps);
      while (history.step < steps) {
        await this.step();
        if (endsStretch(SNAPSHOTS)) await training.snapshot?.(history.step);
        const validates = endsStretch(training.settings.validations);
        const improved = validates && (await this.validate());
        if (history.step === steps) await this.finish(improved);
        else {
          if (validates) await mining?.refresh(stage.tick);
          if (improved || stage.commitIsDue) await this.checkpoint(improved);
          await stage.tick({ done: history.step }, () => this.checkpoint(false));
        }
      }
    } finally {
      trainer.optimizer.dispose();
    }
  }

  private async step(): Promise<void> {
    const { stage, history, pace } = this;
    const start = stage.clock;
    const queued = history.skipped.includes(history.step)
      ? undefined
      : await this.trainer.step(history.step, history.lossScale);
    await this.settle();
    this.pending = queued?.result;
    history.step++;
    pace.seconds += stage.clock - start;
    if (pace.tokens > 0) stage.view.tokensPerSecond = pace.tokens / pace.seconds;
  }

  /** Takes in the last step's result. Nothing is saved or validated until that is known to be sound. */
  private async settle(): Promise<void> {
    const result = await this.pending;
    this.pending = undefined;
    if (!result) return;
    if (result.finite) {
      addResult(this.history, result, this.trainer.steps);
      this.pace.tokens += result.tokens;
      return;
    }
    const record = this.stage.saved ?? {
      files: {},
      finished: false,
      display: { done: 0, total: 1, seconds: 0 },
    };
    const history = (record.display.history ??= newHistory());
    history.skipped.push(result.step);
    await this.stage.rewrite(record);
    throw new Error(
      `The loss was not a finite number at step ${result.step + 1}. Resume to go on from step ${history.step} without that batch, or clone the run with a lower learning rate.`,
    );
  }

  /** Resolves to whether these are the best weights so far. The starting ones do not compete. */
  private async validate(knownLoss?: number): Promise<boolean> {
    const { history, training, stage } = this;
    const { memoryPlan } = this.context;
    await this.settle();
    const point = {
      step: history.step,
      loss: knownLoss ?? (await training.objective.validate(memoryPlan, stage.tick)),
    };
    if (!Number.isFinite(point.loss))
      throw new Error(
        `The validation loss is not a finite number. Clone the run with a lower learning rate${memoryPlan.half ? ', or with memory.precision "f32"' : ''}.`,
      );
    history.validations.push(point);
    await training.afterValidation?.(history.step);
    if (history.step === 0 || point.loss >= (history.best?.loss ?? Infinity)) return false;
    history.best = point;
    return true;
  }

  private storeWeights() {
    return storeFile(writeSafetensors(tensorsOf(this.training.parameters, this.context.config)));
  }

  private async checkpoint(best: boolean): Promise<void> {
    await this.settle();
    await this.stage.commit(async () => {
      const latest = await this.storeWeights();
      const optimizer = await storeFile(writeSafetensors(stateOf(this.trainer.optimizer)));
      const { mining } = this.training.objective;
      return {
        latest,
        optimizer,
        ...(mining && { mined: await storeJson(mining.mined) }),
        [this.best]: best ? latest : this.stage.saved?.files[this.best],
      };
    });
  }

  private finish(best: boolean): Promise<void> {
    const write = async () => ({
      ...(await this.context.storeDescription(this.training)),
      [this.best]: best ? await this.storeWeights() : this.stage.saved?.files[this.best],
    });
    return this.stage.commit(write, undefined, true);
  }
}

/** Trains to the end, and commits the stage as a model's or an adapter's folder. */
export function train(context: RunContext, stage: Stage, training: Training): Promise<void> {
  return new Loop(context, stage, training).run();
}
