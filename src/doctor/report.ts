// What `doctor` and `bench --profile` find, and its tables. It loads no engine, so the command line may use it.
import type { DeviceInfo } from '../engine/device';
import type { DispatchRecord } from '../engine/webgpu/profiler';
import type { TextTable } from '../training/report/tables';
import type { Attempt } from './check';

export const PROFILED_MODELS = ['small', 'codebert', 'smollm2-360m'] as const;
export type ProfiledModel = (typeof PROFILED_MODELS)[number];

/** `threads` is the median of the dispatches', and the rest are sums. */
export interface KernelTotals extends DispatchRecord {
  dispatches: number;
}

export interface WorkloadProfile {
  model: ProfiledModel;
  workload: string;
  /** The median time of a whole run, without the profiler. */
  seconds?: number;
  kernels: KernelTotals[];
}

export interface Profile {
  device: DeviceInfo;
  /** Operations per second of the best plain matrix product. */
  limit: number;
  workloads: WorkloadProfile[];
}

export interface Diagnosis {
  browser: string;
  cpu: string;
  gpu?: {
    adapter: string;
    software: boolean;
    features: string[];
    limits: Record<string, number>;
    attempts: Attempt[];
    stepDown?: string;
    profile?: Profile;
  };
}

const figure = (value: number) =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 4 });

function workloadTable(
  { model, workload, seconds, kernels }: WorkloadProfile,
  limit: number,
): TextTable {
  const total = (field: 'dispatches' | 'flops') =>
    kernels.reduce((sum, kernel) => sum + kernel[field], 0);
  const timed = kernels.some((kernel) => kernel.seconds !== undefined);
  const rate = total('flops') / (seconds ?? Infinity);
  const pace =
    seconds === undefined
      ? 'counted without running them'
      : `in ${figure(1000 * seconds)} ms${rate > 0 ? `: ${figure(rate / 1e9)} GFLOP/s, or ${figure((100 * rate) / limit)}% of the limit` : ''}`;
  return {
    title: `${model}: ${workload}`,
    header: ['Kernel', 'Dispatches', 'Median threads', 'MB', 'GFLOP', ...(timed ? ['ms'] : [])],
    rows: kernels.map((kernel) => [
      kernel.kernel,
      kernel.dispatches.toLocaleString('en'),
      kernel.threads.toLocaleString('en'),
      figure(kernel.bytes / 1e6),
      kernel.flops > 0 ? figure(kernel.flops / 1e9) : '',
      ...(timed ? [figure(1000 * (kernel.seconds ?? 0))] : []),
    ]),
    note: `${total('dispatches').toLocaleString('en')} dispatches, ${pace}.`,
    figures: true,
  };
}

const describePrecision = (half: boolean, subgroups: boolean) =>
  `${half ? 'f16' : 'f32'}${subgroups ? ' with subgroup matrices' : ''}`;

export function profileTables({ device, limit, workloads }: Profile): TextTable[] {
  const rows = [
    ['Adapter', `${device.adapter}${device.software ? ', emulated' : ''}`],
    ['Narrowest arithmetic', describePrecision(device.halfPrecision, !!device.subgroupMatrices)],
    ['Limit: its best plain f32 matrix product', `${figure(limit / 1e9)} GFLOP/s`],
  ];
  return [
    { title: 'Profile', header: ['What', 'Value'], rows },
    ...workloads.map((workload) => workloadTable(workload, limit)),
  ];
}

/** A bug report needs only the kernels that take most of the time. */
const SHORT_PROFILE_ROWS = 5;

export function diagnosisTables({ browser, cpu, gpu }: Diagnosis, version: string): TextTable[] {
  const rows = [
    ['Docstring Lab', version],
    ['Browser', browser],
    ['WASM', cpu],
    [
      'WebGPU',
      gpu
        ? `${gpu.adapter}${gpu.software ? ', emulated, so jobs use WASM' : ''}`
        : 'no adapter, so jobs use WASM',
    ],
  ];
  const machine = { title: 'Machine', header: ['What', 'Value'], rows };
  if (!gpu) return [machine];
  rows.push(
    ['Features', gpu.features.join(', ') || 'none that the lab uses'],
    ...Object.entries(gpu.limits).map(([name, value]) => [name, value.toLocaleString('en')]),
  );
  const check = {
    title: 'Check against WASM',
    header: ['Arithmetic', 'Tiles', 'Largest error', 'Outcome'],
    rows: gpu.attempts.map(({ halfPrecision, tuning, error, problem }) => [
      describePrecision(halfPrecision, !!tuning.subgroups),
      tuning.matmul.map(({ tile }) => tile).join(', '),
      error?.toExponential(1) ?? '',
      problem ? `failed: ${problem}` : 'passed',
    ]),
  };
  const profile = gpu.profile ? profileTables(gpu.profile) : [];
  return [
    machine,
    check,
    ...profile.map((table) => ({ ...table, rows: table.rows.slice(0, SHORT_PROFILE_ROWS) })),
  ];
}
