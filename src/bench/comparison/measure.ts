// Times a subject that has been opened, in the browser or beside it.
import type { Prepared } from '../cases';
import type { Measurement } from '../measure';
import { timeRuns, timeTask } from '../timing';
import type { Writer, WritingJob } from './jobs';

/** The texts include the warm-up's, so that one close call cannot decide whether two writers agree. */
export async function timeWriter(
  writer: Writer,
  { warmUp, prompts }: WritingJob,
  seconds: number,
): Promise<{ perSecond: number; precision: string; texts: string[] }> {
  const warmUpTexts = await writer.write(warmUp);
  const { perSecond, first } = await timeRuns(() => writer.write(prompts), seconds);
  return { perSecond, precision: writer.precision, texts: [...warmUpTexts, ...first] };
}

export async function timeTraining(
  { task, precision }: Prepared,
  seconds: number,
): Promise<Measurement> {
  return { ...(await timeTask(task, seconds)), precision };
}
