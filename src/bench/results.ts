// Which cases a benchmark takes, and the shape and table of its results.
import type { BackendName } from '../engine/device';
import type { TextTable } from '../training/report/tables';
import { TASKS, type Case, type Precision } from './cases';
import type { Machine } from './machine';
import type { Measurement } from './measure';

export interface BenchRequest {
  quick?: boolean;
  backends?: BackendName[];
  sizes?: Case['size'][];
  tasks?: Case['task'][];
  precision?: Precision;
  /** Seconds that a subject may take on one case. */
  limit?: number;
}

interface Entry {
  case: string;
  subject: string;
}

export interface BenchReport extends Machine {
  results: (Entry & Measurement)[];
  notFinished: (Entry & { reason: string })[];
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

/** A row for each subject of each case. The lead is the lab's rate over that subject's. */
export function benchTable(report: BenchReport): TextTable {
  const { adapter, software, threads, results, notFinished } = report;
  const names = new Set([...results, ...notFinished].map((entry) => entry.case));
  const rows = [...names].flatMap((name) => {
    const finished = results.filter((result) => result.case === name);
    const lab = finished.find(({ subject }) => subject === 'lab');
    return [
      ...finished.map(({ subject, precision, perSecond, peakBytes }) => [
        name,
        subject,
        precision,
        String(Number(perSecond.toPrecision(3))),
        lab && subject !== 'lab' ? `${Number((lab.perSecond / perSecond).toPrecision(3))}×` : '',
        peakBytes ? (peakBytes / 1e6).toFixed(1) : '',
      ]),
      ...notFinished
        .filter((entry) => entry.case === name)
        .map(({ subject }) => [name, subject, '', 'not finished', '', '']),
    ];
  });
  const note = `WebGPU on ${adapter}${software ? ', which is emulated, so its ratios say little about a GPU' : ''}. WASM on ${threads} threads.`;
  return {
    title: 'Runs of each task per second',
    header: ['Case', 'Subject', 'Precision', 'Runs/s', "Lab's lead", 'Peak GPU MB'],
    rows,
    note,
    figures: true,
  };
}
