<script lang="ts">
  import type { Run } from '../../training/run';
  import { session } from '../session.svelte';

  const { run, onresume }: { run: Run; onresume: () => unknown } = $props();
  const isStopping = $derived(session.active === run.id && session.state === 'stopping');

  /** The buttons change places, so the second half of a double click would press another. */
  const once = (action: () => unknown) => (event: MouseEvent) => event.detail < 2 && action();
</script>

<span class="tag {run.status}" role="status" data-testid="status">
  {isStopping ? 'stopping' : run.status}
</span>
{#if session.active === run.id}
  {const isPaused = $derived(session.state === 'paused')}
  <button
    disabled={isStopping}
    onclick={once(() => (isPaused ? session.resume() : session.pause()))}
  >
    {isPaused ? 'Continue' : 'Pause'}
  </button>
  <button onclick={once(() => session.stop())}>
    {isStopping ? 'Stop without saving' : 'Stop'}
  </button>
{:else if !['running', 'paused', 'finished'].includes(run.status)}
  <button class="primary" disabled={!!session.active} onclick={once(onresume)}>Resume</button>
{/if}
