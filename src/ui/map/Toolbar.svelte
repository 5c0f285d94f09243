<!-- Ways to find functions on the maps, and the key to their colours. -->
<script lang="ts">
  import { typed, type Atlas } from './atlas.svelte';

  const { atlas }: { atlas: Atlas } = $props();
  let turn = 0;

  function describe(event: SubmitEvent): void {
    event.preventDefault();
    atlas.look({ text: typed.description });
  }
</script>

<div class="row">
  <form class="row" onsubmit={describe}>
    <input
      required
      aria-label="Describe a function"
      placeholder="Describe a function"
      size="22"
      bind:value={typed.description}
    />
    <button disabled={!atlas.isReady}>Find it</button>
  </form>
  <input
    type="search"
    aria-label="Search the map"
    placeholder="Search names and code"
    bind:value={typed.query}
  />
  <select
    aria-label="Colour"
    bind:value={() => atlas.colourBy, (chosen) => (typed.colourBy = chosen)}
  >
    {#each atlas.colourings as colouring (colouring)}<option value={colouring}>
        Colour by {colouring}
      </option>{/each}
  </select>
  <button aria-pressed={atlas.isLassoing} onclick={() => (atlas.isLassoing = !atlas.isLassoing)}>
    Lasso
  </button>
  {#if atlas.lassoed}<button onclick={() => (atlas.lassoed = undefined)}>
      Clear the lasso
    </button>{/if}
  <button
    disabled={atlas.triplets.length === 0 || !atlas.isReady}
    onclick={() => atlas.look(atlas.triplets[turn++ % atlas.triplets.length].anchor)}
  >
    Show a triplet
  </button>
</div>
<details>
  <summary>Place your own function</summary>
  <textarea aria-label="Your function" rows="5" bind:value={typed.snippet}></textarea>
  <button disabled={!atlas.isReady} onclick={() => atlas.look({ code: typed.snippet })}>
    Place it
  </button>
</details>
<p class="row quiet">
  {#each atlas.key as { label, colour } (label)}
    <span><span aria-hidden="true" class="swatch" style:background={colour}></span> {label}</span>
  {/each}
  {#if atlas.colourBy === 'cluster'}<span>
      Colours are the first map's clusters, which shows how the others regroup them.
    </span>{/if}
  {#if atlas.hasVersions}<span>
      An arrow leads from a function before a commit to the same function after it.
    </span>{/if}
  {#if atlas.matches}<span>Faint points are not picked out.</span>{/if}
</p>

<style>
  .swatch {
    display: inline-block;
    width: 0.65em;
    height: 0.65em;
  }
  form {
    gap: 0.3rem;
  }
</style>
