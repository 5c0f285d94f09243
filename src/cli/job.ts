// Has a model fill the gaps of some files, and goes on with a job that was interrupted.
import { version } from '../../package.json';
import { loadParser } from '../python/parser';
import type { Draft } from '../writing/drafting';
import { fillGaps, type FilledFile, type FileToFill, type WithExamples } from '../writing/fill';
import type { Gap } from '../writing/gaps';
import type { ProjectFile } from '../writing/project';
import { ExamplePool } from './examplePool';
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

/** `project` has every file that was given, with or without gaps. */
export function runJob(
  project: readonly ProjectFile[],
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
    const parse = await loadParser();
    const pool = new ExamplePool(parse, project);
    const withExamples: WithExamples = (gaps, texts) =>
      writing.withExamples(
        model,
        gaps,
        ({ path }) => pool.placeOf(path),
        () => pool.functions(texts),
      );

    let done = 0;
    let total = 0;
    async function draft(gaps: Gap[]): Promise<Draft[]> {
      const waiting = gaps.filter((gap) => !journal.get(contentOf(gap)));
      if (total === 0 && waiting.length < gaps.length)
        warn(
          `Going on with an interrupted job, which had written ${gaps.length - waiting.length}.`,
        );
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
    const filled = await fillGaps(parse, files, draft, isOffered, withExamples);
    endProgress();
    for (const file of filled) await deliver(file);
    journal.remove();
  });
}
