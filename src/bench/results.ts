// Which cases a benchmark takes, and the shape and table of its results.
import type { BackendName } from '../engine/device';
import type { TextTable } from '../training/report/tables';
import { SUBJECTS, TASKS, type Case } from './cases';
import type { Measurement } from './measure';

export interface BenchRequest {
  quick?: boolean;
  backends?: BackendName[];
  sizes?: Case['size'][];
  tasks?: Case['task'][];
  /** Seconds that a subject may take on one case. */
  limit?: number;
}

export interface BenchReport {
  adapter: string;
  /** Ratios on an emulated adapter say little about a GPU. */
  software: boolean;
  threads: number;
  browser: string;
  results: ({ case: string; subject: string } & Measurement)[];
  notFinished: { case: string; subject: string; reason: string }[];
}

export function casesOf({
  quick,
  backends = ['webgpu', 'wasm'],
  sizes,
  tasks = [...TASKS],
}: BenchRequest): Case[] {
  const usual: Record<BackendName, Case['size'][]> = {
    webgpu: ['tiny', 'small', 'codebert'],
    wasm: ['tiny', 'small'],
  };
  return backends.flatMap((backend) =>
    (sizes ?? (quick ? ['micro' as const] : usual[backend])).flatMap((size) =>
      tasks.map((task) => ({ backend, size, task })),
    ),
  );
}

/** Half precision, and Adam's first steps on gradients that are only noise, move a loss this much. */
export const agree = (a: Measurement, b: Measurement): boolean =>
  a.checks.every((value, run) => Math.abs(value - b.checks[run]) <= 0.01 * Math.abs(b.checks[0]));

export function benchTable({
  adapter,
  software,
  threads,
  results,
  notFinished,
}: BenchReport): TextTable {
  const names = [...new Set([...results, ...notFinished].map((result) => result.case))];
  const rows = names.map((name) => {
    const [ours, ...peers] = SUBJECTS.map((subject) =>
      results.find((result) => result.case === name && result.subject === subject),
    );
    const failed = (subject: string) =>
      notFinished.some((one) => one.case === name && one.subject === subject);
    const fastest = Math.max(...peers.map((peer) => peer?.perSecond ?? 0));
    const all = [ours, ...peers];
    return [
      name,
      ...all.map((result, index) =>
        result
          ? String(Number(result.perSecond.toPrecision(3)))
          : failed(SUBJECTS[index])
            ? 'not finished'
            : '',
      ),
      ours && fastest > 0 ? `${(ours.perSecond / fastest).toFixed(1)}×` : '',
      ours?.peakBytes
        ? all
            .map((result) => (result?.peakBytes ? (result.peakBytes / 1e6).toFixed(1) : '?'))
            .join(' / ')
        : '',
    ];
  });
  const note = `WebGPU on ${adapter}${software ? ', which is emulated, so its ratios say little about a GPU' : ''}. WASM on ${threads} threads.`;
  return {
    title: 'Runs of each task per second',
    header: ['Case', ...SUBJECTS, 'Lead', 'Peak GPU MB'],
    rows,
    note,
    figures: true,
  };
}
