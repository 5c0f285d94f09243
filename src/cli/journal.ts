// Keeps a job's drafts as they are written, so that the same command goes on where it was interrupted.
// The file holds hashes and the model's words, no code, and is removed when the job ends.
import { createHash } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheFolder } from '../platform/node/cacheFolder';
import type { Draft } from '../writing/drafting';

const hashOf = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex');

/** A journal that cannot be read or written only means that work is done again. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export class Journal {
  private readonly path: string;
  private readonly drafts: Map<string, Draft>;

  /** `job` is all that the drafts depend on, but for what each is about. */
  constructor(job: unknown) {
    this.path = join(cacheFolder(), 'jobs', `${hashOf(job)}.jsonl`);
    const lines = attempt(() => readFileSync(this.path, 'utf8').split('\n')) ?? [];
    this.drafts = new Map(
      lines.flatMap((line) => attempt(() => [JSON.parse(line) as [string, Draft]]) ?? []),
    );
  }

  get(about: unknown): Draft | undefined {
    return this.drafts.get(hashOf(about));
  }

  add(about: unknown, draft: Draft): void {
    const key = hashOf(about);
    this.drafts.set(key, draft);
    attempt(() => {
      mkdirSync(dirname(this.path), { recursive: true });
      // The break comes first, in case the last line was cut short.
      appendFileSync(this.path, `\n${JSON.stringify([key, draft])}`, { mode: 0o600 });
    });
  }

  remove(): void {
    attempt(() => rmSync(this.path));
  }
}
