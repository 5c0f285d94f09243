<script lang="ts">
  import type { Query } from '../query.svelte';

  const { query }: { query: Query } = $props();
</script>

{#if query.error}
  <p class="error" role="alert">{query.error}</p>
{:else if query.doing}
  <p class="quiet" role="status">{query.doing}…</p>
{/if}
