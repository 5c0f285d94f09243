// Times one subject on one case. It must have a worker to itself.
import type { Case, SUBJECTS, Task } from './cases';

export type Subject = (typeof SUBJECTS)[number];

export interface Measurement {
  /** Runs of the task, from their median time. */
  perSecond: number;
  /** The first two runs' losses, or best scores, which show that subjects do the same work. */
  checks: number[];
  /** The most that its GPU buffers took at once. */
  peakBytes?: number;
}

const PREPARERS: Record<Subject, () => Promise<{ prepare: (bench: Case) => Promise<Task> }>> = {
  lab: () => import('./lab'),
  tfjs: () => import('./peers/tfjs'),
  'jax-js': () => import('./peers/jax'),
};

/** Counted beneath every library, so that none reports on itself. */
function watchBuffers(): { peak: number } {
  const use = { now: 0, peak: 0 };
  const live = new WeakSet<GPUBuffer>();
  const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype] as [
    Pick<GPUDevice, 'createBuffer'>,
    Pick<GPUBuffer, 'destroy'>,
  ];
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    live.add(buffer);
    use.peak = Math.max(use.peak, (use.now += buffer.size));
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    if (live.delete(this)) use.now -= this.size;
    destroy.call(this);
  };
  return use;
}

/** `seconds` is how long to go on timing, after two runs that compile and warm up. */
export async function measure(
  subject: Subject,
  bench: Case,
  seconds: number,
): Promise<Measurement> {
  const buffers = bench.backend === 'webgpu' ? watchBuffers() : undefined;
  const step = await (await PREPARERS[subject]()).prepare(bench);
  const checks = [await step(), await step()];
  const peakBytes = buffers?.peak;
  const times: number[] = [];
  for (const start = performance.now(); performance.now() - start < 1000 * seconds;) {
    const before = performance.now();
    await step();
    times.push(performance.now() - before);
  }
  return { perSecond: 1000 / times.sort((a, b) => a - b)[times.length >> 1], checks, peakBytes };
}
