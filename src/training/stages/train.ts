// The one training loop: steps, validation, the best weights, checkpoints, and resuming from one.
import { device } from '../../engine/device';
import { download } from '../../engine/matrix';
import type { Optimizer } from '../../engine/optimizers/optimizer';
import type { Parameters } from '../../engine/parameters';
import { weightsOf } from '../../model/files/folder';
import { readSafetensors, writeSafetensors } from '../../model/files/safetensors';
import type { TensorFile } from '../../model/files/tensors';
import { tensorsOf } from '../../model/files/write';
import { loadWeights } from '../../model/weights';
import type { StoredRecord } from '../../storage/database';
import { fileOf, storeFile } from '../../storage/files';
import type { TrainingSettings } from '../experiment/schema';
import { addResult, newHistory, type History } from '../history';
import type { MemoryPlan, Objective } from '../objectives/objective';
import { Trainer, type StepResult } from '../trainer';
import type { Stage } from './stage';

export interface Training {
  parameters: Parameters;
  objective: Objective;
  settings: TrainingSettings;
  memoryPlan: MemoryPlan;
  seed: number;
  /** Fills the parameters, when there is no checkpoint to go on from. */
  initialize: () => Promise<void>;
  afterValidation?: (step: number) => Promise<void>;
  /** Called at the start, and at even stretches after it. */
  snapshot?: (step: number) => Promise<void>;
  /** The files that go with the best weights to make a model's folder. */
  companions: () => Promise<StoredRecord['files']>;
}

const SNAPSHOTS = 16;
const BEST = 'model.safetensors';

function stateOf(optimizer: Optimizer): TensorFile {
  return new Map(
    Array.from(optimizer.state(), ([name, matrix]) => [
      name,
      { shape: [matrix.rows, matrix.columns], read: () => download(matrix) },
    ]),
  );
}

async function restore(
  saved: StoredRecord,
  parameters: Parameters,
  optimizer: Optimizer,
  history: History,
): Promise<void> {
  await loadWeights(parameters, [weightsOf(await readSafetensors(fileOf(saved, 'latest')))]);
  const state = weightsOf(await readSafetensors(fileOf(saved, 'optimizer')));
  for (const [name, matrix] of optimizer.state()) device().write(matrix, await state.read(name));
  optimizer.resumeAfter(
    history.step - history.skipped.filter((step) => step < history.step).length,
  );
}

class Loop {
  private readonly trainer: Trainer;
  private readonly history: History;
  private pending: Promise<StepResult> | undefined;
  private readonly pace = { tokens: 0, seconds: 0 };

  constructor(
    private readonly stage: Stage,
    private readonly training: Training,
  ) {
    const { parameters, objective, settings, memoryPlan, seed } = training;
    this.trainer = new Trainer(parameters, objective, settings, memoryPlan, seed);
    this.history = stage.view.history = stage.saved
      ? (stage.view.history ?? newHistory())
      : newHistory();
  }

  async run(): Promise<void> {
    const { stage, trainer, history, training } = this;
    const { steps } = trainer;
    try {
      await stage.tick({ done: history.step, total: steps });
      if (stage.saved?.files.latest)
        await restore(stage.saved, training.parameters, trainer.optimizer, history);
      else {
        await training.initialize();
        await training.snapshot?.(0);
        await this.validate();
      }
      const endsStretch = (stretches: number) =>
        Math.floor((history.step * stretches) / steps) >
        Math.floor(((history.step - 1) * stretches) / steps);
      while (history.step < steps) {
        await this.step();
        if (endsStretch(SNAPSHOTS)) await training.snapshot?.(history.step);
        const improved = endsStretch(training.settings.validations) && (await this.validate());
        if (history.step === steps) await this.finish(improved);
        else {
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
  private async validate(): Promise<boolean> {
    const { history, training, stage } = this;
    await this.settle();
    const point = {
      step: history.step,
      loss: await training.objective.validate(training.memoryPlan, stage.tick),
    };
    if (!Number.isFinite(point.loss))
      throw new Error(
        'The validation loss is not a finite number. Clone the run with a lower learning rate.',
      );
    history.validations.push(point);
    await training.afterValidation?.(history.step);
    if (history.step === 0 || point.loss >= (history.best?.loss ?? Infinity)) return false;
    history.best = point;
    return true;
  }

  private storeWeights() {
    return storeFile(writeSafetensors(tensorsOf(this.training.parameters)));
  }

  private async checkpoint(best: boolean): Promise<void> {
    await this.settle();
    await this.stage.commit(async () => {
      const latest = await this.storeWeights();
      const optimizer = await storeFile(writeSafetensors(stateOf(this.trainer.optimizer)));
      return { latest, optimizer, [BEST]: best ? latest : this.stage.saved?.files[BEST] };
    });
  }

  private finish(best: boolean): Promise<void> {
    const write = async () => ({
      ...(await this.training.companions()),
      [BEST]: best ? await this.storeWeights() : this.stage.saved?.files[BEST],
    });
    return this.stage.commit(write, undefined, true);
  }
}

/** Trains to the end, commits the stage as a model's folder, and frees the parameters. */
export async function train(stage: Stage, training: Training): Promise<void> {
  try {
    await new Loop(stage, training).run();
  } finally {
    training.parameters.free();
    device().trim();
  }
}
