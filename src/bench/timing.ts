// The benchmark's clock, which every subject in JavaScript is timed by.
import type { Checks } from './agreement';
import type { Task } from './cases';

/** Runs for `seconds`, and at least once. The rate is from the median time; of two, the shorter. */
export async function timeRuns<Output>(
  run: () => Promise<Output>,
  seconds: number,
): Promise<{ perSecond: number; first: Output }> {
  const outputs: Output[] = [];
  const times: number[] = [];
  const start = performance.now();
  do {
    const before = performance.now();
    outputs.push(await run());
    times.push(performance.now() - before);
  } while (performance.now() - start < 1000 * seconds);
  times.sort((a, b) => a - b);
  return { perSecond: 1000 / times[(times.length - 1) >> 1], first: outputs[0] };
}

/** The first run compiles and warms up, and is not timed. */
export async function timeTask(
  task: Task,
  seconds: number,
): Promise<{ perSecond: number; checks: Checks }> {
  const warmUp = await task();
  const { perSecond, first } = await timeRuns(task, seconds);
  return { perSecond, checks: [warmUp, first] };
}
