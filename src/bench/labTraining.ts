// Steps of the lab's own trainer as a benchmark task: AdamW on the whole batch, with clipping.
import { device } from '../engine/device';
import type { Model } from '../model/model';
import type { MemoryPlan, Objective } from '../training/objectives/objective';
import { FIRST_LOSS_SCALE, Trainer } from '../training/trainer';
import { CLIP, LEARNING_RATE, SEED, type Prepared } from './cases';

export function trainingOn(
  model: Model,
  objective: Objective,
  memoryPlan: MemoryPlan,
  learningRate = LEARNING_RATE,
): Prepared {
  const settings = {
    epochs: 1e6,
    batchSize: objective.size,
    optimizer: 'adamw',
    learningRate,
    warmup: 0,
    weightDecay: 0,
    clip: CLIP,
    validations: 1,
  } as const;
  const trainer = new Trainer(model.parameters, objective, settings, memoryPlan, SEED);
  const scale = { ...FIRST_LOSS_SCALE };
  let step = 0;
  return {
    precision: memoryPlan.half
      ? `mixed f16${device().info.subgroupMatrices ? ', subgroup matrices' : ''}`
      : 'f32',
    task: async () => (await (await trainer.step(step++, scale)).result).loss,
  };
}
