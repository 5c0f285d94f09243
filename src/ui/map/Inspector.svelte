<script lang="ts">
  import { counted } from '../format';
  import Scroll from '../parts/Scroll.svelte';
  import Status from '../parts/Status.svelte';
  import type { Atlas } from './atlas.svelte';

  const { atlas }: { atlas: Atlas } = $props();
  const LISTED = 50;
  let snippet = $state(
    'def read_lines(path):\n    with open(path) as file:\n        return file.readlines()',
  );
  const shown = $derived(atlas.hovered ?? atlas.focus?.on);
</script>

{#snippet entry(point: number, figure?: string)}
  <li>
    <button
      class="item small"
      onclick={() => atlas.look(point)}
      onpointerenter={() => (atlas.hovered = point)}
      onpointerleave={() => (atlas.hovered = undefined)}
    >
      <span class="row apart">
        <code>{atlas.points[point].name}</code><span class="quiet">
          {figure ?? atlas.points[point].project}
        </span>
      </span>
    </button>
  </li>
{/snippet}

<div class="columns" style:--least="22rem">
  <section class="card" aria-label="Function">
    {#if typeof shown === 'number'}
      {const { name, path, summary, code } = $derived(atlas.points[shown])}
      <div>
        <h2>{name}</h2>
        <p class="quiet">{path}</p>
      </div>
      <Scroll label="Code" height="16rem">
        <p>{summary}</p>
        <pre class="code">{code}</pre>
      </Scroll>
    {:else}
      <h2>Place your own function</h2>
      <textarea aria-label="Your function" rows="5" bind:value={snippet}></textarea>
      <p class="quiet">Its star stands among its three nearest neighbours.</p>
    {/if}
    <div class="row">
      {#if typeof shown === 'number'}
        <button onclick={() => atlas.look(undefined)}>Place my own</button>
      {:else}
        <button onclick={() => atlas.look(snippet)}>Place it</button>
      {/if}
    </div>
    {#if atlas.asking.error}<Status job={atlas.asking} />{/if}
  </section>
  {#if atlas.matches}
    <section class="card" aria-label="Matches">
      <h2>{counted(atlas.matches.length, 'function')} picked out</h2>
      <Scroll label="Functions picked out" height="16rem">
        <ol class="plain">
          {#each atlas.matches.slice(0, LISTED) as point (point)}{@render entry(point)}{/each}
        </ol>
      </Scroll>
    </section>
  {/if}
  {#if atlas.triplet}
    <section class="card" aria-label="Triplet">
      <h2>Its triplet</h2>
      <ol class="plain">
        {@render entry(atlas.triplet.positive, 'positive: green line')}{@render entry(
          atlas.triplet.negative,
          'negative: red line',
        )}
      </ol>
    </section>
  {/if}
  {#each atlas.focus?.neighbours ?? [] as neighbours, index (index)}
    <section class="card" aria-label="Neighbours under {atlas.panels[index]?.label}">
      <div>
        <h2>Nearest under {atlas.panels[index]?.label}</h2>
        <p class="quiet">By cosine distance in the original space.</p>
      </div>
      <ol class="plain">
        {#each neighbours as { point, distance } (point)}{@render entry(
            point,
            distance.toFixed(3),
          )}{/each}
      </ol>
    </section>
  {/each}
</div>
