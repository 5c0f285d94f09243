<script lang="ts">
  import { CURVE_COLUMNS, curveCells, curveRows } from '../../training/report/curves';
  import { toCsv } from '../../training/report/formats';
  import { replayCommand } from '../../training/report/tables';
  import type { Run } from '../../training/run';
  import Chart from '../charts/Chart.svelte';
  import Legend from '../charts/Legend.svelte';
  import { download } from '../files';
  import { kept } from '../kept.svelte';
  import { curvePlots } from './curves';

  const { runs }: { runs: Run[] } = $props();
  const view = kept('curves', { smoothing: 0.6 });
  let hidden = $state<string[]>([]);
  const plots = $derived(curvePlots(runs, view.smoothing));
  const subject = $derived(runs.map(({ experiment }) => experiment.name).join(' and '));
  const note = $derived(
    runs.flatMap(({ report }) => (report ? replayCommand(report) : [])).join('\n'),
  );

  function save(): void {
    const rows = runs.flatMap((run) => curveCells(run.experiment.name, curveRows(run)));
    download(`${subject} curves.csv`, toCsv({ header: CURVE_COLUMNS, rows }));
  }
</script>

{#if plots.length > 0}
  <section class="card" aria-label="Curves">
    <div class="row apart">
      <p class="quiet">Marked lines are on validation data, and faint ones on training data.</p>
      <div class="row">
        <label class="row quiet">
          Smoothing <input
            type="range"
            min="0"
            max="0.95"
            step="0.05"
            bind:value={view.smoothing}
          />
        </label>
        <button class="small" onclick={save}>Curves as CSV</button>
      </div>
    </div>
    <Legend series={plots.flatMap(({ series }) => series)} bind:hidden />
    <div class="columns">
      {#each plots as plot (plot.title)}<Chart {plot} {subject} {note} {hidden} />{/each}
    </div>
  </section>
{/if}
