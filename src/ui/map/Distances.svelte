<script lang="ts">
  import Chart from '../charts/Chart.svelte';
  import { histogram, type Plot } from '../charts/series';
  import type { Atlas, Panel } from './atlas.svelte';

  const { atlas, subject }: { atlas: Atlas; subject: string } = $props();

  function distances({ label, positives, negatives }: Panel): Plot {
    const most = Math.max(0.01, ...positives, ...negatives);
    return {
      title: label,
      x: { title: 'cosine distance' },
      y: { title: 'triplets' },
      series: [
        { name: 'positives', style: 2, mark: 'bars', points: histogram(positives, most) },
        { name: 'negatives', style: 5, mark: 'bars', points: histogram(negatives, most) },
      ],
    };
  }

  const byEdit = ({ label, positives }: Panel): Plot => ({
    title: `${label}: distance from old to new`,
    x: { title: 'size of the edit, %' },
    y: { title: 'cosine distance' },
    series: [
      {
        name: '',
        style: 0,
        mark: 'dots',
        points: atlas.triplets.map(({ editSize = 0 }, at) => [100 * editSize, positives[at]]),
      },
    ],
  });
</script>

<section class="card">
  <h2>Distances from an anchor</h2>
  <div class="columns">
    {#each atlas.panels as panel (panel)}
      <div class="stack">
        <Chart plot={distances(panel)} {subject} />
        {#if atlas.hasVersions}<Chart plot={byEdit(panel)} {subject} />{/if}
      </div>
    {/each}
  </div>
</section>
