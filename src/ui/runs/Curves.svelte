<script lang="ts">
  import { replayCommand } from '../../training/report/tables';
  import type { Run } from '../../training/run';
  import Chart from '../parts/Chart.svelte';
  import { activeTriplets, lossCurves } from './curves';

  const { runs }: { runs: Run[] } = $props();
  const charts = $derived(
    [
      { title: 'Generation loss, in nats per token', ...lossCurves(runs, 'generative') },
      { title: 'Contrastive loss', ...lossCurves(runs, 'contrastive') },
      {
        title: 'Triplets still active, %',
        series: runs.length === 1 ? activeTriplets(runs[0]) : [],
      },
    ].filter(({ series }) => series.length > 0),
  );
  const note = $derived(
    runs.flatMap(({ report }) => (report ? replayCommand(report) : [])).join('\n'),
  );
</script>

{#if charts.length > 0}
  <section class="card">
    <div class="row">
      <h2>Curves</h2>
      <span class="quiet">
        Solid losses are on validation data, and faint ones on training data.
      </span>
    </div>
    <div class="columns">
      {#each charts as chart (chart.title)}<Chart {...chart} across="step" {note} />{/each}
    </div>
  </section>
{/if}
