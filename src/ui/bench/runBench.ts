// Takes the subjects in turn through each case, each in a new worker that is ended if it overruns.
import { compareChecks } from '../../bench/agreement';
import { nameOf, SUBJECTS } from '../../bench/cases';
import { describeMachine } from '../../bench/machine';
import { casesOf, type BenchReport, type BenchRequest } from '../../bench/results';
import { findAdapter } from '../../engine/chooseBackend';
import { messageOf } from '../../errors';
import { inWorker, isCancellation } from '../workers';

const QUICK = { timing: 1, limit: 30, total: 270 };
const FULL = { timing: 4, limit: 240, total: Infinity };

export async function runBench(
  request: BenchRequest,
  show: (report: BenchReport, doing: string) => void,
  signal?: AbortSignal,
): Promise<BenchReport> {
  const adapter = await findAdapter();
  const { timing, limit, total } = {
    ...(request.quick ? QUICK : FULL),
    ...(request.limit && { limit: request.limit }),
  };
  const report: BenchReport = { ...describeMachine(adapter), results: [], notFinished: [] };
  const deadline = performance.now() + 1000 * total;
  for (const bench of casesOf({
    ...request,
    backends: request.backends ?? (adapter ? undefined : ['wasm']),
  })) {
    for (const subject of SUBJECTS) {
      const entry = { case: nameOf(bench), subject };
      show(report, `${entry.case} on ${subject}`);
      const milliseconds = Math.max(0, Math.min(1000 * limit, deadline - performance.now()));
      try {
        const signals = [AbortSignal.timeout(milliseconds), ...(signal ? [signal] : [])];
        const result = await inWorker(
          'bench',
          (api) => api.measure(subject, bench, request.precision ?? 'auto', timing),
          AbortSignal.any(signals),
        );
        const ours = report.results.find(
          (other) => other.case === entry.case && other.subject === 'lab',
        );
        const difference = ours && compareChecks(result.checks, ours.checks);
        if (difference) throw new Error(difference);
        report.results.push({ ...entry, ...result });
      } catch (error) {
        signal?.throwIfAborted();
        report.notFinished.push({
          ...entry,
          reason: isCancellation(error)
            ? `it took over ${Math.round(milliseconds / 1000)} s`
            : messageOf(error),
        });
      }
    }
  }
  return report;
}
