<script lang="ts">
  import { onMount } from 'svelte';
  import { counted } from '../format';
  import Pager from '../parts/Pager.svelte';
  import Status from '../parts/Status.svelte';
  import { Atlas } from './atlas.svelte';
  import Distances from './Distances.svelte';
  import Inspector from './Inspector.svelte';
  import PointList from './PointList.svelte';
  import Scatter from './Scatter.svelte';
  import Toolbar from './Toolbar.svelte';

  const { request, subject }: { request: Parameters<Atlas['open']>; subject: string } = $props();
  const PAGE_SIZE = 10;
  const atlas = new Atlas();
  // A new selection begins at its first page.
  let page = $derived((void atlas.matches, 0));
  onMount(() => atlas.open(...request));
</script>

<Toolbar {atlas} />
<Status query={atlas.opening} />
{#if atlas.asking.error}<Status query={atlas.asking} />{/if}

{#if atlas.panels.length > 0}
  <div class="layout">
    <div class="columns" style:--least="19rem">
      {#each atlas.panels as { label }, index (index)}
        {const neighbours = $derived(atlas.focus?.neighbours.at(index))}
        <section class="card">
          <h2>{label}</h2>
          <Scatter
            label="Map under {label}"
            scene={atlas.sceneOf(index)}
            lassoing={atlas.isLassoing}
            titleOf={(point) => atlas.titleOf(point)}
            onhover={(point) => (atlas.hovered = point)}
            onchoose={(point) => atlas.look(point)}
            onlasso={(points) => (atlas.lassoed = points)}
          />
          {#if neighbours}
            <section aria-label="Neighbours under {label}">
              <p class="quiet">Nearest by cosine distance, in the original space</p>
              <PointList
                {atlas}
                entries={neighbours.map(({ point, distance }) => ({
                  point,
                  figure: distance.toFixed(3),
                }))}
              />
            </section>
          {/if}
        </section>
      {/each}
      {#if atlas.matches}
        <section class="card" aria-label="Matches">
          <h2>{counted(atlas.matches.length, 'function')} picked out</h2>
          <PointList
            {atlas}
            entries={atlas.matches
              .slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
              .map((point) => ({ point, figure: atlas.points[point].project }))}
          />
          <Pager bind:page total={atlas.matches.length} size={PAGE_SIZE} />
        </section>
      {/if}
      {#if atlas.triplet}
        <section class="card" aria-label="Triplet">
          <h2>Its triplet</h2>
          <PointList
            {atlas}
            entries={[
              { point: atlas.triplet.positive, figure: 'positive: green line' },
              { point: atlas.triplet.negative, figure: 'negative: red line' },
            ]}
          />
        </section>
      {/if}
    </div>
    <Inspector {atlas} />
  </div>
  {#if atlas.triplets.length > 0}<Distances {atlas} {subject} />{/if}
{/if}

<style>
  .layout {
    display: grid;
    grid-template-columns: minmax(0, 1fr) min(26rem, 38%);
    gap: 0.8rem;
    align-items: start;
  }
  @media (width < 50rem) {
    .layout {
      display: flex;
      flex-direction: column;
      align-items: stretch;
    }
  }
</style>
