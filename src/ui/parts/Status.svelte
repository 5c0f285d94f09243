<script lang="ts">
  import type { Job } from '../job.svelte';

  const { job, cancellable = false }: { job: Job; cancellable?: boolean } = $props();
</script>

{#if job.error}
  <p class="error" role="alert">{job.error}</p>
{:else if job.doing}
  <p class="row quiet" role="status">
    {job.doing}…
    {#if cancellable}<button class="small" onclick={() => job.cancel()}>Cancel</button>{/if}
  </p>
{/if}
