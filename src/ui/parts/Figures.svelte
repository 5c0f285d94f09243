<script lang="ts">
  /** An undefined figure is left out. */
  const { figures }: { figures: Record<string, string | undefined> } = $props();
</script>

<dl class="row">
  {#each Object.entries(figures).filter(([, value]) => value) as [name, value] (name)}
    <div>
      <dt class="quiet">{name}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    gap: 0.5rem 2rem;
  }
  dd {
    font-size: 1.1rem;
    font-weight: 600;
    font-variant-numeric: tabular-nums;
    overflow-wrap: anywhere;
  }
</style>
