// What the one training loop asks of a loss, and what it offers in return.
import { Pass } from '../../engine/pass';
import { deriveSeed } from '../../engine/random';
import type { Tape } from '../../engine/tape';
import { watchOverflow } from '../../engine/webgpu/overflow';

/** How a run fits on its machine. */
export interface MemoryPlan {
  half: boolean;
  checkpointing: boolean;
  /** A logical batch is cut into micro-batches of at most this many tokens. */
  microBatchTokens: number;
}

export interface StepOptions extends MemoryPlan {
  seed: number;
  /** Gradients are multiplied by this, to keep them within the range of f16. */
  lossScale: number;
}

/** The same part of the same step always drops the same values. */
export function passOf(
  { seed, half, checkpointing }: StepOptions,
  part: number,
  tape?: Tape,
): Pass {
  return new Pass({ tape, seed: deriveSeed(seed, part), half, checkpointing });
}

export interface BatchLosses {
  /** Of each token or each anchor. They arrive once the device has done the work. */
  losses: Promise<Float32Array>[];
  tokens: number;
}

export interface Objective {
  /** Training rows. */
  size: number;
  /** Comes before each step, for work that must wait for the device. */
  prepare?(rows: readonly number[], memoryPlan: MemoryPlan): Promise<void>;
  /** Adds the gradient of these rows' mean loss. */
  forwardBackward(rows: readonly number[], step: StepOptions): BatchLosses;
  /** What it has worked out from earlier weights. A checkpoint keeps that, so as to resume exactly. */
  mining?: { mined: number[]; refresh(between: () => Promise<void>): Promise<void> };
  /** The mean loss on held-out rows. */
  validate(memoryPlan: MemoryPlan, between: () => Promise<void>): Promise<number>;
}

/** The mean of the losses that `lossesOf` queues for each part, or infinity if 16 bits overflowed. */
export async function validationLoss<Part>(
  parts: readonly Part[],
  { half }: MemoryPlan,
  lossesOf: (part: Part, pass: Pass) => Promise<Float32Array>,
  between: () => Promise<void>,
): Promise<number> {
  const losses: Float32Array[] = [];
  for (const part of parts) {
    const { result, overflowed } = watchOverflow(half, () => lossesOf(part, new Pass({ half })));
    const [values, tooLarge] = await Promise.all([result, overflowed]);
    if (tooLarge) return Infinity;
    losses.push(values);
    await between();
  }
  return meanOf(losses);
}

export function meanOf(parts: readonly Float32Array[], valueOf = (loss: number) => loss): number {
  let sum = 0;
  let count = 0;
  for (const part of parts) {
    for (const loss of part) sum += valueOf(loss);
    count += part.length;
  }
  return sum / count;
}
