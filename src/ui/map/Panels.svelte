<script lang="ts">
  import { onMount } from 'svelte';
  import Chart from '../parts/Chart.svelte';
  import { colourOf, histogram, type Series } from '../parts/chart';
  import Status from '../parts/Status.svelte';
  import { Atlas, type Panel } from './atlas.svelte';
  import Inspector from './Inspector.svelte';
  import Scatter from './Scatter.svelte';

  const { request }: { request: Parameters<Atlas['open']> } = $props();
  const atlas = new Atlas();
  let lassoing = $state(false);
  let turn = 0;
  onMount(() => atlas.open(...request));

  function distances({ positives, negatives }: Panel): Series[] {
    const most = Math.max(0.01, ...positives, ...negatives);
    return [
      { name: 'positives', colour: colourOf(2), mark: 'bars', points: histogram(positives, most) },
      { name: 'negatives', colour: colourOf(5), mark: 'bars', points: histogram(negatives, most) },
    ];
  }

  const byEdit = ({ positives }: Panel): Series[] => [
    {
      name: '',
      colour: colourOf(0),
      mark: 'dots',
      points: atlas.triplets.map(({ editSize = 0 }, at) => [100 * editSize, positives[at]]),
    },
  ];
</script>

<div class="row">
  <input
    type="search"
    aria-label="Search the map"
    placeholder="Search names and code"
    bind:value={atlas.query}
  />
  <select aria-label="Colour" bind:value={atlas.colourBy}>
    <option value="project">Colour by project</option>
    <option value="cluster">Colour by cluster</option>
  </select>
  <button aria-pressed={lassoing} onclick={() => (lassoing = !lassoing)}>Lasso</button>
  {#if atlas.lassoed}<button onclick={() => (atlas.lassoed = undefined)}>
      Clear the lasso
    </button>{/if}
  <button
    disabled={atlas.triplets.length === 0 || atlas.panels.length === 0}
    onclick={() => atlas.look(atlas.triplets[turn++ % atlas.triplets.length].anchor)}
  >
    Show a triplet
  </button>
  {#if atlas.colourBy === 'project'}
    {#each atlas.projects as project, index (project)}<span class="quiet">
        <span aria-hidden="true" class="swatch" style:background={colourOf(index)}></span>
        {project || 'no project'}
      </span>{/each}
  {/if}
</div>
<Status job={atlas.job} />

<div class="columns">
  {#each atlas.panels as { label }, index (index)}
    <section class="card">
      <h2>{label}</h2>
      <Scatter
        label="Map under {label}"
        scene={atlas.sceneOf(index)}
        {lassoing}
        onhover={(point) => (atlas.hovered = point)}
        onchoose={(point) => atlas.look(point)}
        onlasso={(points) => (atlas.lassoed = points)}
      />
    </section>
  {/each}
</div>

{#if atlas.panels.length > 0}
  <Inspector {atlas} />
  {#if atlas.triplets.length > 0}
    <section class="card">
      <h2>Distances from an anchor</h2>
      <div class="columns">
        {#each atlas.panels as panel (panel)}
          <div class="stack">
            <Chart title={panel.label} across="cosine distance" series={distances(panel)} />
            {#if atlas.triplets[0].editSize !== undefined}<Chart
                title="{panel.label}: distance from old to new"
                across="size of the edit, %"
                series={byEdit(panel)}
              />{/if}
          </div>
        {/each}
      </div>
    </section>
  {/if}
{/if}

<style>
  .swatch {
    display: inline-block;
    width: 0.65em;
    height: 0.65em;
  }
</style>
