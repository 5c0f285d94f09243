// The state of the project screen: one review, its suggestions as they arrive, and each decision.
import { proxy } from 'comlink';
import type { Picked } from '../../../workers/setup';
import { readLines } from '../../storage/files';
import { resolveExperiment } from '../../training/experiment/resolve';
import { reviews, type Gap, type Review, type Suggestion } from '../../writing/review';
import type { Candidate } from '../../writing/writer';
import { download } from '../files';
import { count } from '../format';
import { Job } from '../job.svelte';
import { library } from '../library.svelte';
import { session } from '../session.svelte';
import { settings } from '../settings.svelte';
import { inWorker } from '../workers';

export class Reviewer {
  readonly job = new Job();
  readonly writing = new Job();
  review = $state.raw<Review>();
  names = $state.raw<string[]>([]);
  private gaps = $state.raw<Gap[]>([]);

  /** Most confident first. */
  readonly queue = $derived(
    this.gaps
      .flatMap((gap) => {
        const suggestion = this.review?.suggestions[gap.key];
        return suggestion ? [{ ...gap, suggestion }] : [];
      })
      .sort((a, b) => b.suggestion.confidence - a.suggestion.confidence),
  );

  get missing(): number {
    return this.gaps.length;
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
    return this.job.run('Reading the folder', async (signal) =>
      this.show(await inWorker('data', (api) => api.openReview(picked), signal)),
    );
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
  }

  decide(key: string, suggestion: Suggestion): Promise<void> {
    return this.change(({ suggestions }) => ({
      suggestions: { ...suggestions, [key]: suggestion },
    }));
  }

  /** Suggestions that have not been decided are written again. */
  async useModel(model: string, name?: string): Promise<void> {
    this.writing.cancel();
    const decided = (review: Review) =>
      Object.entries(review.suggestions).filter(([, suggestion]) => suggestion?.decision);
    await this.change(
      (review) => ({ model, suggestions: Object.fromEntries(decided(review)) }),
      name,
    );
    void this.write();
  }

  fineTune(review: Review): Promise<void> {
    return this.job.run('Fine-tuning', async (signal) => {
      const { id, name } = await inWorker('data', (api) => api.trainingPairs(review), signal);
      await library.refresh();
      const runId = crypto.randomUUID();
      await this.change(() => ({ run: runId }), review.name);
      const run = await session.train(
        runId,
        resolveExperiment({
          preset: 'finetune',
          name: name.slice(0, 80),
          data: { source: { dataset: id, name } },
        }),
      );
      if (run?.error) throw new Error(run.error);
      const [before, after] = run?.report?.arms ?? [];
      if (run?.report && after.finalLoss < before.finalLoss)
        await this.useModel(`stage:${run.models[0].stage}`, review.name);
    });
  }

  savePatch(review: Review): Promise<void> {
    return this.job.run('Writing the patch', async (signal) => {
      const { patch, refused } = await inWorker('data', (api) => api.reviewPatch(review), signal);
      if (patch) download('docstrings.patch', patch);
      if (refused.length > 0) throw new Error(`Not in the patch: ${refused.join('; ')}`);
    });
  }

  private async show(review: Review): Promise<void> {
    this.writing.cancel();
    [this.gaps, this.review] = [await readLines<Gap>(review, 'gaps'), review];
    this.names = (await reviews.entries()).map(([name]) => name);
    if (!library.writers.some(({ value }) => value === review.model))
      await this.change(() => ({ model: 'starter' }));
    void this.write();
  }

  private async write(): Promise<void> {
    const { review, writing } = this;
    const waiting = this.gaps.filter(({ key }) => !review?.suggestions[key]);
    if (!review || waiting.length === 0) return;
    await writing.run('Writing suggestions', (signal) =>
      inWorker(
        'writing',
        async (api) => {
          const codes = waiting.map(({ code }) => code);
          const take = (batch: Candidate[]) => {
            const fresh = waiting
              .splice(0, batch.length)
              .map(({ key }, index): [string, Suggestion] => [
                key,
                { text: batch[index].text, confidence: batch[index].confidence },
              ]);
            if (signal.aborted) return;
            writing.doing = `Writing suggestions: ${count(waiting.length)} to go`;
            return this.change(
              ({ suggestions }) => ({
                suggestions: { ...Object.fromEntries(fresh), ...suggestions },
              }),
              review.name,
            );
          };
          await api.open(settings.backend, settings.hub);
          await api.writeAll(review.model, codes, proxy(take));
        },
        signal,
      ),
    );
  }
}
