<!-- The function that is pointed at or chosen. Its size never changes, so nothing moves under the pointer. -->
<script lang="ts">
  import Scroll from '../parts/Scroll.svelte';
  import type { Atlas } from './atlas.svelte';

  const { atlas }: { atlas: Atlas } = $props();
  const shown = $derived(atlas.hovered ?? atlas.focus?.on);
</script>

<section class="card" aria-label="Function">
  {#if typeof shown === 'number'}
    {const { path, summary, code } = $derived(atlas.points[shown])}
    <div>
      <h2>{atlas.titleOf(shown)}</h2>
      <p class="quiet">{path}</p>
    </div>
    <Scroll label="Code">
      <p>{summary}</p>
      <pre class="code">{code}</pre>
    </Scroll>
  {:else if shown}
    <h2>Your {'code' in shown ? 'function' : 'description'}</h2>
    <p class="quiet">Its star stands among its three nearest neighbours.</p>
    <Scroll label="Code">
      <pre class="code">{'code' in shown ? shown.code : shown.text}</pre>
    </Scroll>
  {:else}
    <p class="quiet">
      Point at a function to read it here. Click it to keep it, and to list its neighbours.
    </p>
  {/if}
</section>

<style>
  section {
    position: sticky;
    top: 0.8rem;
    height: min(38rem, 100vh - 1.6rem);
    gap: 0.4rem;
    overflow: hidden;
  }
  @media (width < 50rem) {
    section {
      top: auto;
      bottom: 0;
      height: 30vh;
      padding-block: 0.5rem;
      box-shadow: 0 -4px 16px rgb(0 0 0 / 0.2);
    }
  }
</style>
