// Fine-tunes a review's model on its project, and lets the result take over if it is better.
import { trainedName, type Run } from '../../training/run';
import type { Review } from '../../writing/review';
import { judgeFineTuning } from '../../writing/verdict';
import { describeProgress, progressOf } from '../format';
import { jobs } from '../jobs.svelte';
import { library } from '../library.svelte';
import { linkTo } from '../route.svelte';
import { session } from '../session.svelte';
import { settings } from '../settings.svelte';
import { withOwnName } from '../starting';
import { inWorker } from '../workers';
import { reviewer } from './reviewer.svelte';

/** Acts on a finished run's verdict once, however and wherever the run came to its end. */
export async function actOnVerdict(review: Review, run: Run): Promise<void> {
  if (!run.report || review.judgedRun === run.id) return;
  await reviewer.change(() => ({ judgedRun: run.id }), review.name);
  if (judgeFineTuning(run.report).isBetter)
    await reviewer.useModel(trainedName(run, run.models[0]), review.name);
}

export async function fineTune(review: Review, minutes: number): Promise<void> {
  // Writing would slow both the timing and the run.
  jobs.stop('suggestions');
  await jobs.run(
    { kind: 'fine-tuning', title: `Fine-tuning on ${review.name}`, link: linkTo('project') },
    async ({ signal, show }) => {
      const { backend, hub } = settings;
      show('fitting it to the time');
      const dataset = await inWorker('data', (api) => api.trainingPairs(review), signal);
      await library.changed();
      const experiment = await inWorker(
        'training',
        (api) => api.planFineTuning(dataset, review.model, minutes, { backend, hub }),
        signal,
      );
      const id = crypto.randomUUID();
      await reviewer.change(() => ({ run: id }), review.name);
      signal.throwIfAborted();
      signal.addEventListener('abort', () => session.stop());
      const run = await session.train(id, withOwnName(experiment), {
        onChange: (live) => show(describeProgress(live), progressOf(live)),
      });
      if (run?.error) throw new Error(run.error);
      return run?.report
        ? judgeFineTuning(run.report).text
        : 'Its run was stopped, and can be resumed.';
    },
  );
  void reviewer.write();
}
