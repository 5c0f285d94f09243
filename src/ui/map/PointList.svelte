<!-- Functions of the map, each of which shows in the inspector when it is pointed at. -->
<script lang="ts">
  import type { Atlas } from './atlas.svelte';

  const { atlas, entries }: { atlas: Atlas; entries: { point: number; figure: string }[] } =
    $props();
</script>

<ol class="plain" onpointerleave={() => (atlas.hovered = undefined)}>
  {#each entries as { point, figure } (point)}
    <li>
      <button
        class="item small"
        onclick={() => atlas.look(point)}
        onpointerenter={() => (atlas.hovered = point)}
      >
        <code>{atlas.titleOf(point)}</code><span class="quiet">{figure}</span>
      </button>
    </li>
  {/each}
</ol>

<style>
  button.item {
    display: grid;
    grid-template-columns: minmax(0, 1fr) fit-content(45%);
    gap: 0.5rem;
  }
  code,
  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
