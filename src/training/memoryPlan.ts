// Chooses the micro-batch, and whether to checkpoint, so that training stays within a memory budget.
import { countMemory } from '../engine/countMemory';
import { device } from '../engine/device';
import { scoped } from '../engine/matrix';
import { AdamW } from '../engine/optimizers/adamw';
import { measureGradients } from '../engine/optimizers/clipping';
import type { SequenceLengths } from '../model/family';
import type { Example, Model } from '../model/model';
import { buildModel, type ModelSpec } from '../model/spec';
import { exampleTokensOf, scheduleOf } from './experiment/resolve';
import type { Experiment } from './experiment/schema';
import { generationObjective } from './objectives/generation';
import type { MemoryPlan } from './objectives/objective';

/** More than this gains nothing on a GPU; on a CPU, smaller batches stay in its caches. */
const MOST_TOKENS = { webgpu: 8192, wasm: 2048 };
/** One block of the CPU's matrix product. A pretrained model keeps a megabyte or more for each token. */
const MOST_ADAPTER_TOKENS = { webgpu: 8192, wasm: 256 };
/** Recomputing layers costs a third to a half more work, which beats micro-batches smaller than this. */
const FEW_TOKENS = { webgpu: 1024, wasm: 256 };
const GB = 1e9;

export class TooLargeError extends Error {}

export function dummyExamples(
  count: number,
  shape: SequenceLengths,
  vocabulary: number,
): Example[] {
  const tokens = (length: number, row: number) =>
    Array.from(
      { length: Math.ceil(length) },
      (_, i) => 4 + ((row * 131 + i * 17) % (vocabulary - 4)),
    );
  return Array.from({ length: count }, (_, row) => ({
    source: tokens(shape.source, row),
    target: tokens(shape.target, row + 1),
  }));
}

/** The most demanding stage: all that can train, under AdamW, on a micro-batch of rows of these lengths. */
export function takeTwoSteps(
  spec: ModelSpec,
  shape: SequenceLengths,
  memoryPlan: MemoryPlan,
): Model {
  const rows = Math.ceil(memoryPlan.microBatchTokens / (shape.source + shape.target));
  const train = dummyExamples(rows, shape, spec.architecture.vocabulary);
  const model = buildModel(spec);
  const objective = generationObjective(
    model,
    { train, validation: [] },
    { contrastiveWeight: 0, temperature: 1 },
  );
  const optimizer = new AdamW(model.parameters, 0);
  for (const seed of [0, 1]) {
    objective.forwardBackward([...train.keys()], {
      ...memoryPlan,
      microBatchTokens: Infinity,
      seed,
      lossScale: 1,
    });
    scoped(() => {
      optimizer.step(0, measureGradients(model.parameters, 1));
    });
  }
  return model;
}

/** The peak for rows of the full length. */
export function peakMemory(
  spec: ModelSpec,
  experiment: Experiment,
  memoryPlan: MemoryPlan,
): Promise<number> {
  const { data } = experiment;
  const shape = {
    source: data.sourceTokens + exampleTokensOf(experiment),
    target: data.targetTokens,
  };
  return countMemory(() => takeTwoSteps(spec, shape, memoryPlan));
}

function usesHalf({ family }: ModelSpec, { memory }: Experiment): boolean {
  const { halfPrecision, adapter } = device().info;
  if (memory.precision === 'f16' && !halfPrecision) {
    throw new Error(
      `The experiment asks for f16, which this device (${adapter}) lacks. Set memory.precision to "auto".`,
    );
  }
  return memory.precision === 'auto' ? halfPrecision && family.fitsF16 : memory.precision === 'f16';
}

export async function planMemory(
  spec: ModelSpec,
  experiment: Experiment,
): Promise<{ memoryPlan: MemoryPlan; bytes: number }> {
  const { data, memory, encoders, arms } = experiment;
  const { info, capacity } = device();
  const row = data.sourceTokens + exampleTokensOf(experiment) + data.targetTokens;
  const batch = Math.max(
    1,
    ...[...encoders, ...arms.flatMap((arm) => scheduleOf(experiment, arm))].map(
      ({ batchSize }) => batchSize,
    ),
  );
  const most = (spec.adapter ? MOST_ADAPTER_TOKENS : MOST_TOKENS)[info.backend];
  const sizes = [memory.microBatchTokens ?? Math.min(most, 2 * batch * row)];
  for (let size = sizes[0] >> 1; !memory.microBatchTokens && size >= row; size >>= 1)
    sizes.push(size);

  const half = usesHalf(spec, experiment);
  const candidates = (
    memory.checkpointing === null ? [false, true] : [memory.checkpointing]
  ).flatMap((checkpointing) =>
    sizes
      .filter(
        (size) =>
          checkpointing ||
          memory.checkpointing === false ||
          size === sizes[0] ||
          size >= FEW_TOKENS[info.backend],
      )
      .map((microBatchTokens) => ({ half, checkpointing, microBatchTokens })),
  );
  // The heap of WASM also holds scratch space, and has gaps.
  const budget = Math.min(memory.budgetGb * GB, 0.8 * capacity);
  let bytes = 0;
  for (const memoryPlan of candidates) {
    bytes = await peakMemory(spec, experiment, memoryPlan);
    if (bytes <= budget) return { memoryPlan, bytes };
  }
  const smaller = spec.adapter ? 'lower model.lora.baseBits' : 'use a smaller model or LoRA';
  const advice =
    budget < memory.budgetGb * GB
      ? `WASM can hold. Use a GPU, or ${smaller}`
      : `of memory.budgetGb. Raise that, or ${smaller}`;
  throw new TooLargeError(
    `Training this model needs ${(bytes / GB).toFixed(2)} GB, more than the ${(budget / GB).toFixed(2)} GB ${advice}.`,
  );
}
