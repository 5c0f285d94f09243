// Has a model fill the gaps of some files, and goes on with a job that was interrupted.
import { version } from '../../package.json';
import { loadParser } from '../python/parser';
import type { Draft } from '../writing/drafting';
import { fillGaps, type FilledFile, type FileToFill } from '../writing/fill';
import type { Gap } from '../writing/gaps';
import { Journal } from './journal';
import { endProgress, showProgress, warn } from './progress';
import { withWriting, type EngineOptions } from './writing';

export interface JobOptions extends EngineOptions {
  model: string;
  minConfidence?: number;
  all?: boolean;
}

/** A gap is the same wherever in its file it has moved. */
const contentOf = (gap: Gap) => ({ ...gap, line: undefined });

export function runJob(
  files: readonly FileToFill[],
  options: JobOptions,
  deliver: (file: FilledFile) => Promise<void>,
): Promise<void> {
  const { model, bits, minConfidence, all } = options;
  return withWriting(options, async (writing) => {
    const writer = await writing.writerOf(model);
    const decoding = minConfidence === undefined ? {} : { minConfidence };
    const journal = new Journal([
      version,
      process.cwd(),
      await writer.identity(),
      bits,
      decoding,
      all,
    ]);
    const known = files
      .flatMap(({ gaps }) => [...gaps.values()])
      .filter((gap) => journal.get(contentOf(gap)));
    if (known.length > 0)
      warn(`Going on with an interrupted job, which had written ${known.length}.`);

    let done = 0;
    let total = 0;
    async function draft(gaps: Gap[]): Promise<Draft[]> {
      const waiting = gaps.filter((gap) => !journal.get(contentOf(gap)));
      total += waiting.length;
      let at = 0;
      for await (const batch of writer.draftAll(waiting, { decoding, all })) {
        for (const one of batch) journal.add(contentOf(waiting[at++]), one);
        done += batch.length;
        showProgress(`Writing: ${done} of ${total} docstrings`);
      }
      return gaps.flatMap((gap) => journal.get(contentOf(gap)) ?? []);
    }

    const isOffered = ({ text, withheld }: Draft) => (all ? text !== '' : !withheld);
    const filled = await fillGaps(await loadParser(), files, draft, isOffered);
    endProgress();
    for (const file of filled) await deliver(file);
    journal.remove();
  });
}
