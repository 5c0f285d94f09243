// Takes optimiser steps. What a step does depends only on the seed and its number, so a run that
// resumes from the weights and the optimiser's state goes on exactly as it would have.
import { download, scoped } from '../engine/matrix';
import { fill } from '../engine/ops/rows';
import { Adafactor } from '../engine/optimizers/adafactor';
import { AdamW } from '../engine/optimizers/adamw';
import { measureGradients } from '../engine/optimizers/clipping';
import { rangesOf, type Optimizer } from '../engine/optimizers/optimizer';
import type { Parameters } from '../engine/parameters';
import { deriveSeed, Random } from '../engine/random';
import { watchOverflow } from '../engine/webgpu/overflow';
import type { TrainingSettings } from './experiment/schema';
import { meanOf, type MemoryPlan, type Objective } from './objectives/objective';
import { countSteps } from './work';

export interface StepResult {
  step: number;
  loss: number;
  /** The share of losses above zero, which for triplets is the share still active. */
  active: number;
  tokens: number;
  finite: boolean;
}

/** Dynamic loss scaling, as in PyTorch: halved on overflow, and doubled after a calm stretch. */
export interface LossScale {
  value: number;
  calmSteps: number;
}
export const FIRST_LOSS_SCALE: LossScale = { value: 2 ** 16, calmSteps: 0 };
const CALM_STEPS = 2000;

export class Trainer {
  readonly steps: number;
  readonly optimizer: Optimizer;
  private order: { epoch: number; rows: number[] } | undefined;

  constructor(
    private readonly parameters: Parameters,
    private readonly objective: Omit<Objective, 'validate'>,
    private readonly settings: TrainingSettings,
    private readonly memoryPlan: MemoryPlan,
    private readonly seed: number,
  ) {
    this.steps = countSteps(objective.size, settings);
    this.optimizer = new (settings.optimizer === 'adamw' ? AdamW : Adafactor)(
      parameters,
      settings.weightDecay,
    );
  }

  learningRate(step: number): number {
    const rising = Math.ceil(this.settings.warmup * this.steps);
    return (
      this.settings.learningRate *
      (step < rising ? (step + 1) / rising : (this.steps - step) / (this.steps - rising))
    );
  }

  /**
   * Queues a step, counted from 0. Its result comes later, so that the next step can be prepared
   * while the device works. Only half precision waits, to see whether the gradients overflowed.
   */
  async step(step: number, scale: LossScale): Promise<{ result: Promise<StepResult> }> {
    const { parameters, memoryPlan } = this;
    const rows = this.rowsOf(step);
    await this.objective.prepare?.(rows, memoryPlan);
    for (;;) {
      const lossScale = memoryPlan.half ? scale.value : 1;
      const {
        result: { losses, tokens },
        overflowed: flag,
      } = watchOverflow(memoryPlan.half, () =>
        this.objective.forwardBackward(rows, {
          ...memoryPlan,
          seed: deriveSeed(this.seed, step),
          lossScale,
        }),
      );
      const clip = scoped(() => measureGradients(parameters, this.settings.clip, lossScale));
      const result = Promise.all([flag, download(clip), ...losses]).then(
        ([tooLarge, [norm], ...parts]) => {
          const loss = meanOf(parts);
          return {
            step,
            loss,
            active: meanOf(parts, (one) => Number(one > 0)),
            tokens,
            finite: !tooLarge && Number.isFinite(norm + loss),
          };
        },
      );
      // Whoever takes the result sees a failure; until then it must not count as unhandled.
      result.catch(() => undefined);

      const overflowed = memoryPlan.half && !(await result).finite && scale.value > 1;
      if (overflowed)
        for (const range of rangesOf(parameters.trainable)) fill(range.view('gradient'), 0);
      else this.optimizer.step(this.learningRate(step), clip);
      clip.tensor.dispose();

      if (overflowed) Object.assign(scale, { value: scale.value / 2, calmSteps: 0 });
      else if (memoryPlan.half && ++scale.calmSteps === CALM_STEPS)
        Object.assign(scale, { value: scale.value * 2, calmSteps: 0 });
      if (!overflowed) return { result };
    }
  }

  private rowsOf(step: number): number[] {
    const { size } = this.objective;
    const { batchSize } = this.settings;
    const perEpoch = Math.ceil(size / batchSize);
    const epoch = Math.floor(step / perEpoch);
    if (this.order?.epoch !== epoch) {
      this.order = {
        epoch,
        rows: new Random(this.seed, 'order', epoch).shuffled([...Array(size).keys()]),
      };
    }
    const start = (step % perEpoch) * batchSize;
    return this.order.rows.slice(start, start + batchSize);
  }
}
