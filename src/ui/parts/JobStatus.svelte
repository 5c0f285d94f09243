<!-- A screen's own jobs: those that run, and why the latest failed if it did. -->
<script lang="ts">
  import { jobs, type JobKind } from '../jobs.svelte';

  const { kinds }: { kinds: JobKind[] } = $props();
  const own = $derived(jobs.ofKind(...kinds));
</script>

{#each own.filter(({ state }) => state === 'running') as job (job)}
  <p class="row quiet" role="status">
    {job.title}{job.note ? `: ${job.note}` : '…'}
    <button class="small" aria-label="Stop: {job.title}" onclick={() => job.stop()}>Stop</button>
  </p>
{/each}
{#if own[0]?.state === 'failed'}<p class="error" role="alert">{own[0].note}</p>{/if}
