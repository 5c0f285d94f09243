<script lang="ts">
  import { route } from '../route.svelte';
  import { session } from '../session.svelte';
  import RunList from './RunList.svelte';
  import RunPage from './RunPage.svelte';

  const runs = $derived(session.runs ?? []);
  const run = $derived(runs.find(({ id }) => id === route.id));
  const elsewhere = $derived(
    runs.some(({ id, status }) => status === 'running' && id !== session.active),
  );

  $effect(() => {
    const timer = elsewhere ? setInterval(() => void session.refresh(), 2000) : undefined;
    return () => clearInterval(timer);
  });
</script>

{#if run}
  {#key run.id}<RunPage {run} />{/key}
{:else if route.id && route.id === session.active}
  <h1>Starting…</h1>
{:else}
  {#if route.id && !session.error}<p class="notice">That run is not in this browser.</p>{/if}
  <RunList {runs} />
{/if}
