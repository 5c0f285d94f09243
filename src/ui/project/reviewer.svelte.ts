// The state of the project screen, which outlasts it: one review, its suggestions as they arrive, and each decision.
import { proxy } from 'comlink';
import type { Picked } from '../../../workers/setup';
import { readLines } from '../../storage/files';

import {
  inStyle,
  reviews,
  type KeyedGap,
  type Review,
  type Suggestion,
} from '../../writing/review';
import type { Draft } from '../../writing/drafting';

import { count } from '../format';
import { jobs, type Job } from '../jobs.svelte';
import { kept } from '../kept.svelte';
import { library } from '../library.svelte';
import { linkTo } from '../route.svelte';
import { settings } from '../settings.svelte';
import { inWorker } from '../workers';

const isWanted = (suggestion?: Suggestion) =>
  !suggestion || (suggestion.stale === true && !suggestion.decision);

export const chosen = kept('project', { name: '', minutes: '20', showsUnsure: false });

export const reviewJob = (
  title: string,
  work: (job: Job) => Promise<string | undefined>,
): Promise<void> => jobs.run({ kind: 'review', title, link: linkTo('project') }, work);

class Reviewer {
  review = $state.raw<Review>();
  names = $state.raw<string[]>([]);
  /** The docstring that is being written. */
  streamed = $state.raw<{ gap: KeyedGap; draft: Draft }>();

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
          !withheld || decision || (chosen.showsUnsure && withheld === 'low confidence'),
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
  async resume(name = chosen.name): Promise<void> {
    const stored = (await reviews.entries())
      .map(([, review]) => review)
      .sort((a, b) => b.openedAt - a.openedAt);
    const found = stored.find((review) => review.name === name) ?? stored.at(0);
    if (jobs.isRunning('review')) return;
    if (!found) return this.open();
    if (found.name !== this.review?.name || !jobs.isRunning('suggestions')) await this.show(found);
  }

  /** Without a folder, the example. */
  open(picked?: Picked[]): Promise<void> {
    jobs.stop('suggestions');
    const name = picked?.[0].path.split('/')[0] ?? 'the example project';
    return reviewJob(`Reading ${name}`, async ({ signal }) => {
      const review = await inWorker('data', (api) => api.openReview(picked), signal);
      this.tabs.postMessage(review.name);
      await this.show(review);
      return undefined;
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
      .catch((error: unknown) =>
        reviewJob('Saving a decision', () => Promise.reject(error as Error)),
      );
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
    jobs.stop('suggestions');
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
    jobs.stop('suggestions');
    if (review.name !== this.review?.name || review.openedAt !== this.review.openedAt)
      this.replaced = [];
    chosen.name = review.name;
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

  /** Writes whatever suggestions are lacking, unless a fine-tuning needs the machine. */
  async write(): Promise<void> {
    const { review } = this;
    const waiting = this.gaps.filter(({ key }) => isWanted(review?.suggestions[key]));
    if (!review || waiting.length === 0 || jobs.isRunning('suggestions', 'fine-tuning')) return;
    this.streamed = undefined;
    const options = {
      kind: 'suggestions',
      title: 'Writing suggestions',
      link: linkTo('project'),
    } as const;
    await jobs.run(options, ({ signal, show }) =>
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
            show(`${count(waiting.length)} to go`, 1 - waiting.length / subjects.length);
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
          await api.draftAll(review, subjects, { decoding }, proxy(take), proxy(watch));
          return `They are under Project, for ${review.name}.`;
        },
        signal,
      ),
    );
  }
}

export const reviewer = new Reviewer();
