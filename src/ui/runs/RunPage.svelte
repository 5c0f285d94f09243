<script lang="ts">
  import { trainedName, type Run } from '../../training/run';
  import { bytes, count, date, duration } from '../format';
  import Figures from '../parts/Figures.svelte';
  import Heading from '../parts/Heading.svelte';
  import { linkTo } from '../route.svelte';
  import { session } from '../session.svelte';
  import Curves from './Curves.svelte';
  import Exports from './Exports.svelte';
  import Pipeline from './Pipeline.svelte';
  import Results from './Results.svelte';
  import Samples from './Samples.svelte';
  import TestRows from './TestRows.svelte';

  const { run }: { run: Run } = $props();
  const here = $derived(session.active === run.id);
  const going = $derived(run.status === 'running' || run.status === 'paused');
  const speed = $derived(
    run.stages.findLast(({ tokensPerSecond }) => tokensPerSecond)?.tokensPerSecond,
  );
  const writers = $derived(
    run.models
      .filter(({ decoder }) => decoder)
      .slice(0, 4)
      .map((model) => ({ value: trainedName(run, model), label: model.name })),
  );
  const figures = $derived({
    'Time left': going && run.secondsLeft ? `about ${duration(run.secondsLeft)}` : undefined,
    'Time taken': duration(
      run.stages.reduce((sum, { seconds, status }) => sum + (status === 'reused' ? 0 : seconds), 0),
    ),
    Speed: speed ? `${count(speed)} tokens/s` : undefined,
    Memory: run.memoryBytes ? bytes(run.memoryBytes) : undefined,
    Device: `${run.device.backend === 'wasm' ? 'WASM' : 'WebGPU'}: ${run.device.adapter}`,
  });
</script>

<Heading title={run.experiment.name} about="Started {date(run.createdAt)}">
  <span class="tag {run.status}" role="status" data-testid="status">
    {here && session.state === 'stopping' ? 'stopping' : run.status}
  </span>
  {#if here}
    {const paused = $derived(session.state === 'paused')}
    <button
      disabled={session.state === 'stopping'}
      onclick={() => session.command(paused ? 'resume' : 'pause')}
    >
      {paused ? 'Continue' : 'Pause'}
    </button>
    <button onclick={() => session.command('stop')}>Stop</button>
  {:else if !going && run.status !== 'finished'}
    <button
      class="primary"
      disabled={!!session.active}
      onclick={() => session.train(run.id, run.experiment)}
    >
      Resume
    </button>
  {/if}
  <a class="button" href={linkTo('train', { clone: run.id })}>Clone</a>
  {#if run.models.length > 0}<a class="button" href={linkTo('map', { run: run.id })}>
      Map its encoders
    </a>{/if}
</Heading>

{#if run.error}<p class="error" role="alert">{run.error}</p>{/if}
{#if run.status === 'interrupted'}<p class="notice">
    The tab closed or crashed during this run. Resume goes on from its last checkpoint.
  </p>{/if}
{#if going && !here}<p class="notice">
    This run is going on in another tab, and can only be watched from here.
  </p>{/if}

{#if run.report}<Results report={run.report} />{/if}
<section class="card">
  <Figures {figures} />
  <Pipeline {run} />
</section>
<Curves runs={[run]} />
{#if run.report}<TestRows {run} report={run.report} />{:else}<Samples {run} />{/if}
{#if !going}
  {#if writers.length > 0}
    <h2>Try it on your own function</h2>
    {#await import('../playground/TryBox.svelte') then { default: TryBox }}
      <TryBox models={writers} decoding={run.experiment.decoding} />
    {/await}
  {/if}
  <Exports {run} />
{/if}
