// The state of the project screen: one review, its suggestions as they arrive, and each decision.
import { proxy } from 'comlink';
import type { Picked } from '../../../workers/setup';
import { readLines } from '../../storage/files';

import { trainedName } from '../../training/run';
import {
  inStyle,
  reviews,
  type KeyedGap,
  type Review,
  type Suggestion,
} from '../../writing/review';
import type { Draft } from '../../writing/drafting';
import { judgeFineTuning } from '../../writing/verdict';
import { download } from '../files';
import { count } from '../format';
import { Job } from '../job.svelte';
import { library } from '../library.svelte';
import { session } from '../session.svelte';
import { settings } from '../settings.svelte';
import { inWorker } from '../workers';
import { pickFolderToWrite, writeChanges } from './folder';

const isWanted = (suggestion?: Suggestion) =>
  !suggestion || (suggestion.stale === true && !suggestion.decision);

export class Reviewer {
  readonly job = new Job();
  readonly writing = new Job();
  review = $state.raw<Review>();
  names = $state.raw<string[]>([]);
  /** The docstring that is being written. */
  streamed = $state.raw<{ gap: KeyedGap; draft: Draft }>();
  /** Whether the queue has the summaries that are under the model's threshold of confidence. */
  showsUnsure = $state(false);
  /** Of the last writing to the folder. */
  outcome = $state<string>();
  private storedGaps = $state.raw<KeyedGap[]>([]);
  private readonly style = $derived(this.review?.style ?? 'google');
  private readonly gaps = $derived(this.storedGaps.map((gap) => inStyle(gap, this.style)));
  /** What each decision in this tab replaced, oldest first. */
  private replaced = $state.raw<[string, Suggestion][]>([]);
  /** Tabs tell each other the name of a review that they have changed. */
  private readonly tabs = new BroadcastChannel('reviews');

  constructor() {
    this.tabs.onmessage = ({ data }) => data === this.review?.name && void this.reload();
  }

  close(): void {
    this.tabs.onmessage = null;
  }

  get canUndo(): boolean {
    return this.replaced.length > 0;
  }

  private readonly written = $derived(
    this.gaps.flatMap((gap) => {
      const suggestion = this.review?.suggestions[gap.key];
      return suggestion ? [{ ...gap, suggestion }] : [];
    }),
  );

  /** Most confident first. */
  readonly queue = $derived(
    this.written
      .filter(
        ({ suggestion: { withheld, decision } }) =>
          !withheld || decision || (this.showsUnsure && withheld === 'low confidence'),
      )
      .sort((a, b) => b.suggestion.confidence - a.suggestion.confidence),
  );

  readonly withheld = $derived(
    this.written
      .map(({ suggestion }) => suggestion)
      .filter(({ withheld, decision }) => withheld && !decision),
  );

  get missing(): number {
    return this.gaps.length - this.outdated;
  }

  /** How many docstrings their code contradicts. */
  get outdated(): number {
    return this.gaps.filter(({ stale }) => stale).length;
  }

  /** Goes back to a stored review: the one of this name, or the latest, or else the example. */
  resume(name?: string): Promise<void> {
    return this.job.run('Opening', async (signal) => {
      const stored = (await reviews.entries())
        .map(([, review]) => review)
        .sort((a, b) => b.openedAt - a.openedAt);
      await this.show(
        stored.find((review) => review.name === name) ??
          stored.at(0) ??
          (await inWorker('data', (api) => api.openReview(), signal)),
      );
    });
  }

  open(picked: Picked[]): Promise<void> {
    this.writing.cancel();
    return this.job.run('Reading the folder', async (signal) => {
      const review = await inWorker('data', (api) => api.openReview(picked), signal);
      this.tabs.postMessage(review.name);
      await this.show(review);
    });
  }

  /** Changes are made to the stored record, so that two tabs do not undo each other's decisions. */
  async change(
    update: (review: Review) => Partial<Review>,
    name = this.review?.name ?? '',
  ): Promise<void> {
    const apply = (review: Review) => ({ ...review, ...update(review) });
    if (this.review?.name === name) this.review = apply(this.review);
    await reviews
      .update(name, apply)
      .catch((error: unknown) => this.job.run('Saving', () => Promise.reject(error as Error)));
    this.tabs.postMessage(name);
  }

  decide(key: string, suggestion: Suggestion): Promise<void> {
    const before = this.review?.suggestions[key];
    if (before) this.replaced = [...this.replaced, [key, before]];
    return this.put(key, suggestion);
  }

  /** Takes back the last decision, and returns the key of its function. */
  undo(): string | undefined {
    const last = this.replaced.at(-1);
    this.replaced = this.replaced.slice(0, -1);
    if (last) void this.put(...last);
    return last?.[0];
  }

  /** Suggestions that have not been decided are written again, and stay until they have been. */
  async useModel(model: string, name?: string): Promise<void> {
    this.writing.cancel();
    const marked = ({ suggestions }: Review) =>
      Object.entries(suggestions).map(
        ([key, old]) => [key, old && { ...old, stale: true }] as const,
      );
    await this.change(
      (review) => ({ model, suggestions: Object.fromEntries(marked(review)) }),
      name,
    );
    void this.write();
  }

  fineTune(review: Review, minutes: number): Promise<void> {
    return this.job.run('Fine-tuning', async (signal) => {
      // Writing would slow both the timing and the run.
      this.writing.cancel();
      try {
        await this.train(review, minutes, signal);
      } finally {
        if (!signal.aborted) void this.write();
      }
    });
  }

  private async train(review: Review, minutes: number, signal: AbortSignal): Promise<void> {
    const dataset = await inWorker('data', (api) => api.trainingPairs(review), signal);
    await library.refresh();
    const { backend, hub } = settings;
    const experiment = await inWorker(
      'training',
      (api) => api.planFineTuning(dataset, review.model, minutes, { backend, hub }),
      signal,
    );
    const runId = crypto.randomUUID();
    await this.change(() => ({ run: runId }), review.name);
    const run = await session.train(runId, experiment);
    if (run?.error) throw new Error(run.error);
    if (run?.report && judgeFineTuning(run.report).isBetter)
      await this.useModel(trainedName(run, run.models[0]), review.name);
  }

  savePatch(review: Review): Promise<void> {
    return this.job.run('Writing the patch', async (signal) => {
      const { patch, refused } = await this.changesOf(review, signal);
      if (patch) download('docstrings.patch', patch);
      if (refused.length > 0) throw new Error(`Not in the patch: ${refused.join('; ')}`);
    });
  }

  /** The browser asks for the folder again, as a page that has read one may not write to it. */
  writeToFolder(review: Review): Promise<void> {
    this.outcome = undefined;
    return this.job.run('Writing to the folder', async (signal) => {
      const folder = await pickFolderToWrite();
      if (!folder) return;
      const { changed, refused } = await this.changesOf(review, signal);
      const faults = await writeChanges(folder, changed);
      const written = changed.length - faults.length;
      if (written > 0)
        this.outcome = `Changed ${count(written)} ${written === 1 ? 'file' : 'files'} in ${folder.name}. Open the folder again to review more.`;
      if (refused.length + faults.length > 0)
        throw new Error(`Not written: ${[...refused, ...faults].join('; ')}`);
    });
  }

  private async changesOf(review: Review, signal: AbortSignal) {
    const stored = (await reviews.get(review.name)) ?? review;
    return inWorker('data', (api) => api.reviewChanges(stored), signal);
  }

  private put(key: string, suggestion: Suggestion): Promise<void> {
    return this.change(({ suggestions }) => ({
      suggestions: { ...suggestions, [key]: suggestion },
    }));
  }

  private async reload(): Promise<void> {
    const shown = this.review;
    const stored = shown && (await reviews.get(shown.name));
    if (!stored) return;
    if (this.review !== shown) return this.reload();
    if (stored.openedAt !== shown.openedAt || stored.model !== shown.model)
      return this.show(stored);
    this.review = stored;
  }

  private async show(review: Review): Promise<void> {
    this.writing.cancel();
    this.replaced = [];
    this.outcome = undefined;
    this.storedGaps = await readLines<KeyedGap>(review, 'gaps');
    this.review = review;
    this.names = (await reviews.entries()).map(([name]) => name);
    await library.refresh();
    // A review of format 1 names a trained model without its run.
    const offered = library.writers.find(({ value }) => `${value}/`.startsWith(`${review.model}/`));
    const isNew = Object.keys(review.suggestions).length === 0 && review.model === 'starter';
    const model = offered && !isNew ? offered.value : library.usualWriter;
    if (model !== review.model) await this.change(() => ({ model }));
    void this.write();
  }

  private async write(): Promise<void> {
    const { review, writing } = this;
    const waiting = this.gaps.filter(({ key }) => isWanted(review?.suggestions[key]));
    if (!review || waiting.length === 0) return;
    this.streamed = undefined;
    await writing.run('Writing suggestions', (signal) =>
      inWorker(
        'writing',
        async (api) => {
          const subjects = [...waiting];
          const watch = (index: number, draft: Draft) => {
            if (!signal.aborted) this.streamed = { gap: subjects[index], draft };
          };
          const take = (batch: Draft[]) => {
            const fresh = waiting
              .splice(0, batch.length)
              .map(({ key }, index): [string, Suggestion] => [key, batch[index]]);
            if (signal.aborted) return;
            writing.doing = `Writing suggestions: ${count(waiting.length)} to go`;
            return this.change(
              ({ suggestions }) => ({
                suggestions: {
                  ...suggestions,
                  ...Object.fromEntries(fresh.filter(([key]) => isWanted(suggestions[key]))),
                },
              }),
              review.name,
            );
          };
          await api.open(settings.backend, settings.hub);
          const { minConfidence } = review;
          const decoding = minConfidence === undefined ? {} : { minConfidence };
          await api.draftAll(review.model, subjects, { decoding }, proxy(take), proxy(watch));
        },
        signal,
      ),
    );
  }
}
