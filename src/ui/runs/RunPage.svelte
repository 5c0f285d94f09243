<script lang="ts">
  import type { Run } from '../../training/run';
  import { date } from '../format';
  import Heading from '../parts/Heading.svelte';
  import Rename from '../parts/Rename.svelte';
  import { linkTo } from '../route.svelte';
  import { session } from '../session.svelte';
  import Curves from './Curves.svelte';
  import Exports from './Exports.svelte';
  import Progress from './Progress.svelte';
  import Results from './Results.svelte';
  import RunControls from './RunControls.svelte';
  import Samples from './Samples.svelte';
  import TryRun from './TryRun.svelte';

  const { run }: { run: Run } = $props();
  const { name, sweepPoint } = $derived(run.experiment);
  const isGoing = $derived(run.status === 'running' || run.status === 'paused');
</script>

<Heading title={name} about="Started {date(run.createdAt)}">
  <RunControls {run} onresume={() => session.train(run.id, run.experiment)} />
  {#if !isGoing}<Rename holding={{ kind: 'run', id: run.id, name }} />{/if}
  <a class="button" href={linkTo('train', { clone: run.id })}>Clone</a>
  {#if sweepPoint}<a class="button" href={linkTo(`runs/${run.id}`, { view: 'sweep' })}>
      Its sweep
    </a>{/if}
  {#if run.models.length > 0}<a class="button" href={linkTo('map', { run: run.id })}>
      Map its encoders
    </a>{/if}
</Heading>

{#if run.report}
  <Results {run} report={run.report} />
{:else}
  <Progress {run} />
  <Curves runs={[run]} />
  <Samples {run} />
  {#if !isGoing}
    <TryRun {run} />
    <Exports {run} />
  {/if}
{/if}
