<!-- Paired differences: in a sentence, and as a plot with their intervals. -->
<script lang="ts">
  import type { Compared } from '../../metrics/bootstrap';
  import { findingOf } from '../../training/report/finding';
  import type { Report } from '../../training/report/report';
  import Chart from '../charts/Chart.svelte';
  import type { Plot, Point } from '../charts/series';

  const {
    subject,
    differences,
    testRows,
  }: { subject: string; differences: Report['differences']; testRows: number } = $props();
  const METRICS: [Compared, string][] = [
    ['rougeL', 'ROUGE-L'],
    ['smoothedBleu', 'Smoothed BLEU-4'],
  ];

  const plotOf = (metric: Compared, title: string): Plot => ({
    title,
    x: { title: 'difference, with its 95% interval' },
    y: { title: '', labels: differences.map(({ name, versus }) => `${name} − ${versus}`) },
    rules: [{ at: 0, label: '' }],
    series: differences.map(({ name, intervals }, row) => {
      const { low = 0, value = 0, high = 0 } = intervals[metric] ?? {};
      return {
        name,
        style: 0,
        mark: 'interval',
        points: [low, value, high].map((at): Point => [at, row]),
      };
    }),
  });
</script>

<section class="card" aria-label="Finding">
  <p>{findingOf(differences, testRows)}</p>
  <div class="columns">
    {#each METRICS as [metric, title] (metric)}<Chart
        plot={plotOf(metric, title)}
        {subject}
      />{/each}
  </div>
</section>

<style>
  p {
    font-size: 1.1rem;
    overflow-wrap: anywhere;
  }
</style>
