<script lang="ts">
  import { CHOICES } from '../../training/experiment/options';
  import type { Experiment } from '../../training/experiment/schema';
  import { pointsOf } from '../../training/experiment/sweep';
  import { CRITERIA, sweepRows, sweepTable } from '../../training/report/sweepTable';
  import Chart from '../charts/Chart.svelte';
  import { counted } from '../format';
  import Heading from '../parts/Heading.svelte';
  import Select from '../parts/Select.svelte';
  import Table from '../parts/Table.svelte';
  import TableExports from '../parts/TableExports.svelte';
  import { linkTo, linkWith, route } from '../route.svelte';
  import { session } from '../session.svelte';
  import { runsOfSweep, trainSweep } from '../starting';
  import Progress from './Progress.svelte';
  import RunControls from './RunControls.svelte';
  import { sweepPlot } from './sweepPlot';

  const { sweep }: { sweep: Experiment } = $props();
  const runs = $derived(runsOfSweep(sweep));
  const reports = $derived(runs.flatMap(({ report }) => report ?? []));
  const unfinished = $derived(runs.find(({ report }) => !report));
  const size = $derived(pointsOf(sweep.sweep).length);
  const paths = $derived(Object.keys(sweep.sweep));
  const path = $derived(paths.find((one) => one === route.query.setting) ?? paths[0]);
  const metric = $derived(
    CHOICES.selectBy.find((one) => one === route.query.metric) ?? sweep.selectBy,
  );
  const splits = $derived<('validation' | 'test')[]>(
    metric === 'loss' ? ['validation'] : ['validation', 'test'],
  );
</script>

<Heading title={sweep.name} about="A sweep: {reports.length} of {counted(size, 'point')} finished.">
  {#if unfinished}
    <RunControls run={unfinished} onresume={() => trainSweep(sweep)} />
  {:else if reports.length < size}
    <button class="primary" disabled={!!session.active} onclick={() => trainSweep(sweep)}>
      Run the rest
    </button>
  {/if}
</Heading>

{#if reports.length > 0}
  {const table = $derived(sweepTable(reports))}
  <section class="card">
    <div class="row fields">
      <Select
        label="Plot"
        choices={CHOICES.selectBy.map((value) => ({ value, label: CRITERIA[value].title }))}
        bind:value={() => metric, (chosen) => (location.hash = linkWith({ metric: chosen }))}
      />
      <Select
        label="Against"
        choices={paths.map((value) => ({ value, label: value }))}
        bind:value={() => path, (setting) => (location.hash = linkWith({ setting }))}
      />
    </div>
    <div class="columns">
      {#each splits as split (split)}
        <Chart
          plot={sweepPlot(sweepRows(reports), sweep.sweep, path, metric, split)}
          subject={sweep.name}
        />
      {/each}
    </div>
  </section>
  <Table {table}><TableExports name="{sweep.name} sweep" tables={[table]} /></Table>
{/if}
{#if unfinished}
  <h2>{unfinished.experiment.name}</h2>
  <Progress run={unfinished} />
{/if}
<section class="card">
  <h2>Its runs</h2>
  <ul class="plain">
    {#each runs as { id, experiment, status } (id)}
      <li>
        <a href={linkTo(`runs/${id}`)}>{experiment.name}</a>
        <span class="tag {status}">{status}</span>
      </li>
    {/each}
  </ul>
</section>
