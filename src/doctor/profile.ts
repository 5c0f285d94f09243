// Where a GPU's work goes, kernel by kernel, beside the most that its matrix product can do.
import { countMemory } from '../engine/countMemory';
import { flopRate, freeProducts, layerProducts } from '../engine/ops/matmul/rate';
import { gpuDevice } from '../engine/webgpu/device';
import { listDispatches, type DispatchRecord } from '../engine/webgpu/profiler';
import { TUNINGS } from '../engine/webgpu/tuning';
import type { KernelTotals, ProfiledModel, WorkloadProfile } from './report';
import { prepareWorkloads } from './workloads';

const TIMED_RUNS = 5;

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1];

function totalsByKernel(records: readonly DispatchRecord[]): KernelTotals[] {
  return [...new Set(records.map(({ kernel }) => kernel))]
    .map((kernel) => {
      const own = records.filter((record) => record.kernel === kernel);
      const sum = (field: 'bytes' | 'flops' | 'seconds') =>
        own.reduce((total, record) => total + (record[field] ?? 0), 0);
      return {
        kernel,
        dispatches: own.length,
        threads: median(own.map(({ threads }) => threads)),
        bytes: sum('bytes'),
        flops: sum('flops'),
        seconds: own[0].seconds === undefined ? undefined : sum('seconds'),
      };
    })
    .sort((a, b) => (b.seconds ?? 0) - (a.seconds ?? 0) || b.flops - a.flops || b.bytes - a.bytes);
}

/** The dispatches that real hardware would be given, by workload. Nothing is run or allocated. */
export async function countDispatches(
  model: ProfiledModel,
  rows?: number,
): Promise<Map<string, DispatchRecord[]>> {
  const gpu = gpuDevice();
  const before = gpu.tuning;
  const counted = new Map<string, DispatchRecord[]>();
  gpu.tuning = TUNINGS.hardware;
  try {
    await countMemory(async () => {
      for (const [workload, run] of Object.entries(prepareWorkloads(model, rows).workloads)) {
        // The first run also clears new buffers.
        await run();
        counted.set(workload, await listDispatches(run));
      }
    });
  } finally {
    gpu.tuning = before;
  }
  return counted;
}

export async function countModel(model: ProfiledModel): Promise<WorkloadProfile[]> {
  return Array.from(await countDispatches(model), ([workload, records]) => ({
    model,
    workload,
    kernels: totalsByKernel(records),
  }));
}

export async function timeModel(model: ProfiledModel): Promise<WorkloadProfile[]> {
  const prepared = prepareWorkloads(model);
  const profiles: WorkloadProfile[] = [];
  try {
    for (const [workload, run] of Object.entries(prepared.workloads)) {
      await run();
      const times: number[] = [];
      while (times.length < TIMED_RUNS) {
        const start = performance.now();
        await run();
        times.push((performance.now() - start) / 1000);
      }
      const kernels = totalsByKernel(await listDispatches(run, { timed: true }));
      profiles.push({ model, workload, seconds: median(times), kernels });
    }
  } finally {
    prepared.free();
  }
  return profiles;
}

/** Operations per second of the fastest plain kernel on a large square product, in 32 bits. */
export async function matmulLimit(): Promise<number> {
  const gpu = gpuDevice();
  const before = gpu.tuning;
  const side = gpu.info.software ? 256 : 4096;
  const products = layerProducts(side, side, side, false);
  let best = 0;
  try {
    for (const tuning of Object.values(TUNINGS)) {
      if (tuning.teams === gpu.info.software) continue;
      gpu.tuning = tuning;
      for (const product of products.slice(0, 2)) best = Math.max(best, await flopRate([product]));
    }
  } finally {
    gpu.tuning = before;
    freeProducts(products);
    gpu.trim();
  }
  return best;
}
