// Lists the dispatches that some work makes, and times each where the adapter has timestamp queries.
import { gpuDevice } from './device';

export interface DispatchRecord {
  kernel: string;
  threads: number;
  bytes: number;
  flops: number;
  seconds?: number;
}

/** WebGPU's limit for one query set. */
const QUERIES = 4096;

export class Profiler {
  private readonly records: DispatchRecord[] = [];
  private readonly querySets: GPUQuerySet[] = [];

  constructor(private readonly timed: boolean) {}

  /** Returns where the dispatch's pass must write its times. */
  add(record: DispatchRecord): GPUComputePassTimestampWrites | undefined {
    const first = (2 * this.records.length) % QUERIES;
    this.records.push(record);
    if (!this.timed) return undefined;
    if (first === 0) {
      const { device } = gpuDevice().backend;
      this.querySets.push(device.createQuerySet({ type: 'timestamp', count: QUERIES }));
    }
    return {
      querySet: this.querySets[this.querySets.length - 1],
      beginningOfPassWriteIndex: first,
      endOfPassWriteIndex: first + 1,
    };
  }

  async finish(): Promise<DispatchRecord[]> {
    for (const [index, querySet] of this.querySets.entries()) {
      const records = this.records.slice((index * QUERIES) / 2, ((index + 1) * QUERIES) / 2);
      const times = await gpuDevice().backend.readTimestamps(querySet, 2 * records.length);
      records.forEach((record, at) => {
        record.seconds = Math.max(0, Number(times[2 * at + 1] - times[2 * at]) / 1e9);
      });
      querySet.destroy();
    }
    return this.records;
  }
}

/** A dry run, as under `countMemory`, cannot be `timed`. */
export async function listDispatches(
  work: () => unknown,
  { timed = false } = {},
): Promise<DispatchRecord[]> {
  const gpu = gpuDevice();
  const profiler = new Profiler(timed && gpu.backend.device.features.has('timestamp-query'));
  gpu.profiler = profiler;
  try {
    await work();
  } finally {
    gpu.profiler = undefined;
  }
  return profiler.finish();
}
