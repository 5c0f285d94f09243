<script lang="ts">
  import { onMount } from 'svelte';
  import { describeLeftAlone } from '../../conventions/rules';
  import { STYLES, type Style } from '../../python/layout';
  import { resultsTable } from '../../training/report/tables';
  import { docstringFor } from '../../writing/gaps';
  import { isTaken } from '../../writing/review';
  import { judgeFineTuning } from '../../writing/verdict';
  import { describeWithheld } from '../../writing/withheld';
  import { count, duration } from '../format';
  import { jobs } from '../jobs.svelte';
  import { library } from '../library.svelte';
  import Drop from '../parts/Drop.svelte';
  import Figures from '../parts/Figures.svelte';
  import Heading from '../parts/Heading.svelte';
  import JobStatus from '../parts/JobStatus.svelte';
  import Pick from '../parts/Pick.svelte';
  import Problems from '../parts/Problems.svelte';
  import Select from '../parts/Select.svelte';

  import Table from '../parts/Table.svelte';
  import WriterOffer from '../parts/WriterOffer.svelte';
  import { linkTo } from '../route.svelte';
  import { session } from '../session.svelte';
  import { savePatch, writeToFolder } from './delivery';
  import Files from './Files.svelte';
  import { actOnVerdict, fineTune } from './fineTuning';
  import { canWriteFolders } from './folder';
  import Queue from './Queue.svelte';
  import { chosen, reviewer } from './reviewer.svelte';

  const STYLE_NAMES = { google: 'Google', numpy: 'NumPy', sphinx: 'Sphinx' };
  const MINUTES = [5, 10, 20, 40, 80, 180];
  const latest = $derived(jobs.ofKind('review').at(0));
  const isBusy = $derived(jobs.isRunning('review'));
  const review = $derived(reviewer.review);
  const taken = $derived(reviewer.queue.filter(({ suggestion }) => isTaken(suggestion)).length);
  const rejected = $derived(
    reviewer.queue.filter(({ suggestion }) => suggestion.decision === 'rejected').length,
  );
  const changed = $derived(reviewer.queue.filter(({ suggestion }) => suggestion.changed).length);
  const leftAlone = $derived(describeLeftAlone(review?.leftAlone ?? {}));
  const run = $derived(session.runs?.find(({ id }) => id === review?.run));
  const unread = $derived(review?.problems.some(({ kind }) => kind === 'broken'));
  onMount(() => void reviewer.resume());
  $effect(() => {
    if (review && run) void actOnVerdict(review, run);
  });
</script>

<Drop onpick={(picked) => reviewer.open(picked)} />
<Heading
  title="Document a project"
  about="Review the docstrings that a model drafts for your code, then take them away as a patch."
>
  <Pick label="Open a folder" folder onpick={(picked) => reviewer.open(picked)} />
  <button
    class="primary"
    disabled={taken === 0 || isBusy}
    onclick={() => review && savePatch(review)}
  >
    Download the patch
  </button>
  {#if canWriteFolders}
    <button disabled={taken === 0 || isBusy} onclick={() => review && writeToFolder(review)}>
      Write to the folder
    </button>
  {/if}
</Heading>
<JobStatus kinds={['review']} />
{#if latest?.state === 'done' && latest.note}<p class="notice" role="status">{latest.note}</p>{/if}
<WriterOffer onready={() => review?.model === 'starter' && reviewer.useModel('writer')} />

{#if review}
  <section class="card">
    <div class="row apart fields">
      <div class="row fields">
        <Select
          label="Project"
          choices={reviewer.names.map((value) => ({ value, label: value }))}
          bind:value={() => review.name, (name) => reviewer.resume(name)}
        />
        <Select
          label="Style"
          choices={STYLES.map((value) => ({ value, label: STYLE_NAMES[value] }))}
          bind:value={
            () => review.style, (style) => reviewer.change(() => ({ style: style as Style }))
          }
        />
        <Select
          label="Model"
          choices={library.writers}
          bind:value={() => review.model, (model) => reviewer.useModel(model)}
        />
        <Select
          label="Time to fine-tune"
          choices={MINUTES.map((value) => ({ value: String(value), label: duration(60 * value) }))}
          bind:value={chosen.minutes}
        />
        <button
          disabled={!!session.active || jobs.isRunning('review', 'fine-tuning')}
          onclick={() => fineTune(review, Number(chosen.minutes))}
        >
          Fine-tune on its docstrings
        </button>
      </div>
      <Figures
        figures={{
          Documented: count(review.documented),
          Undocumented: count(reviewer.missing),
          ...(reviewer.outdated > 0 && { Stale: count(reviewer.outdated) }),
          Accepted: count(taken),
          Rejected: count(rejected),
          ...(changed > 0 && { 'Changed since': count(changed) }),
        }}
      />
    </div>
    {#if run && !run.report}<p class="quiet">
        <a href={linkTo(`runs/${run.id}`)}>Fine-tuning is {run.status}.</a>
        {['running', 'paused'].includes(run.status)
          ? ''
          : 'Resume it there, and its model takes over if it is better.'}
      </p>{/if}
    {#if run?.report}<p>{judgeFineTuning(run.report).text}</p>{/if}
    <JobStatus kinds={['fine-tuning']} />
    <JobStatus kinds={['suggestions']} />
    {#if leftAlone}<p class="quiet">
        {leftAlone} Change that under <code>[tool.docstring-lab]</code> in pyproject.toml.
      </p>{/if}
    {#if reviewer.withheld.length > 0}
      <div class="row">
        <p class="quiet">{describeWithheld(reviewer.withheld)}</p>
        {#if reviewer.withheld.some(({ withheld }) => withheld === 'low confidence')}
          <label>
            <input type="checkbox" bind:checked={chosen.showsUnsure} /> Review those of low confidence
            too
          </label>
        {/if}
      </div>
    {/if}
    <Problems problems={review.problems} />
    {#key review.openedAt}<Files {review} />{/key}
  </section>
  {#if run?.report}<Table
      table={{
        ...resultsTable(run.report),
        title: `Before and after fine-tuning, on held-out ${run.report.data.unit}s`,
      }}
    />{/if}
  {#if reviewer.queue.length > 0}
    <Queue />
  {:else if reviewer.missing + reviewer.outdated === 0}
    <p class="notice">
      {unread
        ? 'Some of the code could not be read, as listed above. Nothing else lacks a docstring.'
        : 'Everything here that needs a docstring has one.'}
    </p>
  {/if}
  {#if jobs.isRunning('suggestions') && reviewer.streamed}
    {const { gap, draft } = $derived(reviewer.streamed)}
    <section class="card" aria-label="Being written" aria-busy="true">
      <h2>Writing {gap.name}</h2>
      <pre class="code docstring">{docstringFor(gap, draft)}</pre>
    </section>
  {/if}
{/if}
