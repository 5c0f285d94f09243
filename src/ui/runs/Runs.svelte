<script lang="ts">
  import { sweepOf } from '../../training/experiment/sweep';
  import Missing from '../parts/Missing.svelte';
  import { route } from '../route.svelte';
  import { session } from '../session.svelte';
  import RunList from './RunList.svelte';
  import RunPage from './RunPage.svelte';
  import SweepPage from './SweepPage.svelte';

  const runs = $derived(session.runs ?? []);
  const run = $derived(runs.find(({ id }) => id === route.id));
  const sweep = $derived(run && route.query.view === 'sweep' ? sweepOf(run.experiment) : undefined);
  const elsewhere = $derived(
    runs.some(({ id, status }) => ['running', 'paused'].includes(status) && id !== session.active),
  );

  $effect(() => {
    const timer = elsewhere ? setInterval(() => void session.refresh(), 2000) : undefined;
    return () => clearInterval(timer);
  });
</script>

{#if sweep}
  <SweepPage {sweep} />
{:else if run}
  {#key run.id}<RunPage {run} />{/key}
{:else if route.id && route.id === session.active}
  <h1>Starting…</h1>
{:else}
  {#if route.id && !session.error}<Missing what="run" />{/if}
  <RunList {runs} />
{/if}
