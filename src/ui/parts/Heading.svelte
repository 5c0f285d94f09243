<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, about, children }: { title: string; about: string; children?: Snippet } = $props();
</script>

<div class="row apart">
  <div>
    <h1>{title}</h1>
    <p class="quiet">{about}</p>
  </div>
  <div class="row">{@render children?.()}</div>
</div>
