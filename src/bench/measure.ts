// Times one subject on one case. It must have a worker to itself.
import type { Checks } from './agreement';
import type { Case, Precision, Prepared, SUBJECTS } from './cases';
import { timeTask } from './timing';

export type Subject = (typeof SUBJECTS)[number];

export interface Measurement {
  /** Runs of the task, from their median time. */
  perSecond: number;
  /** The first two runs' losses, or best scores, which show that subjects do the same work. */
  checks: Checks;
  precision: string;
  /** The most that its GPU buffers took at once. */
  peakBytes?: number;
}

type Prepare = (bench: Case, precision: Precision) => Promise<Prepared>;

const PREPARERS: Record<Subject, () => Promise<{ prepare: Prepare }>> = {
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

/** `seconds` is how long to go on timing. */
export async function measure(
  subject: Subject,
  bench: Case,
  wanted: Precision,
  seconds: number,
): Promise<Measurement> {
  const buffers = bench.backend === 'webgpu' ? watchBuffers() : undefined;
  const { prepare } = await PREPARERS[subject]();
  const { task, precision } = await prepare(bench, wanted);
  // A faster subject takes more runs, so the peak is that of the first two.
  const peaks: (number | undefined)[] = [];
  const watched = async () => {
    const figure = await task();
    if (peaks.length < 2) peaks.push(buffers?.peak);
    return figure;
  };
  return { ...(await timeTask(watched, seconds)), precision, peakBytes: peaks[1] };
}
