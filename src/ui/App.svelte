<script lang="ts">
  import type { Component } from 'svelte';
  import { onNotice, type Notice } from '../doctor/notices';
  import { forgetChecks } from '../doctor/rememberedChecks';
  import BackendTag from './BackendTag.svelte';
  import JobList from './JobList.svelte';
  import { jobs } from './jobs.svelte';
  import { library } from './library.svelte';
  import { linkTo, route } from './route.svelte';
  import { session } from './session.svelte';
  import { saveSettings, settings } from './settings.svelte';

  const SCREENS: Record<string, [string, () => Promise<{ default: Component }>]> = {
    playground: ['Playground', () => import('./playground/Playground.svelte')],
    project: ['Project', () => import('./project/Project.svelte')],
    train: ['Train', () => import('./train/Train.svelte')],
    runs: ['Runs', () => import('./runs/Runs.svelte')],
    map: ['Map', () => import('./map/Map.svelte')],
    data: ['Data', () => import('./data/Data.svelte')],
    bench: ['Benchmark', () => import('./bench/Bench.svelte')],
    storage: ['Storage', () => import('./storage/Storage.svelte')],
  };

  const screen = $derived(Object.hasOwn(SCREENS, route.screen) ? route.screen : 'playground');
  const ready = isSecureContext
    ? library.refresh()
    : Promise.reject(new Error('The lab needs HTTPS or localhost.'));

  let notice = $state.raw<Notice>();
  onNotice((latest) => (notice = latest));

  $effect(() => {
    document.documentElement.dataset.theme = settings.theme;
    if (route.screen !== 'automation') saveSettings();
  });
</script>

<svelte:head><title>{SCREENS[screen][0]} · Docstring Lab</title></svelte:head>
<svelte:window
  onfocus={() => library.refresh()}
  onbeforeunload={(event) => {
    // Suggestions go on where they were when their project is opened again.
    if (jobs.running.some(({ kind }) => kind !== 'suggestions')) event.preventDefault();
  }}
/>

<header class="row">
  <a class="row name" href="#/">
    <img src="./icon.svg" alt="" width="22" height="22" />Docstring Lab
  </a>
  <nav class="row" aria-label="Screens">
    {#each Object.entries(SCREENS) as [key, [title]] (key)}
      <a href={linkTo(key)} aria-current={key === screen ? 'page' : undefined}>{title}</a>
    {/each}
  </nav>
  <JobList />
  <BackendTag choice={settings.backend} gaveUp={notice?.backend === 'wasm'} />
  <select aria-label="Theme" bind:value={settings.theme}>
    <option value="system">System theme</option>
    <option value="light">Light</option>
    <option value="dark">Dark</option>
  </select>
</header>

<main class="stack">
  {#if session.error}<p class="error" role="alert">{session.error}</p>{/if}
  {#if notice}
    <p class="card" role="status">
      {notice.text}
      <button class="small" onclick={() => forgetChecks().then(() => location.reload())}>
        Check again
      </button>
    </p>
  {/if}
  {#if route.screen !== 'automation'}
    {#await Promise.all([SCREENS[screen][1](), ready]) then [{ default: Screen }]}
      <Screen />
    {:catch error}
      <p class="error" role="alert">
        {error instanceof Error ? error.message : 'The screen did not load.'}
      </p>
    {/await}
  {/if}
</main>

<style>
  header {
    padding: 0.5rem 1.2rem;
    border-bottom: 1px solid var(--line);
    background: var(--card);
  }
  header a {
    color: var(--text);
    text-decoration: none;
  }
  .name {
    gap: 0.45rem;
    font-weight: 650;
  }
  nav {
    flex: 1 1 34rem;
    gap: 0.1rem;
  }
  nav a {
    padding: 0.3rem 0.5rem;
    border-radius: 7px;
    color: var(--quiet);
    font-weight: 500;
  }
  nav a:hover,
  nav a[aria-current] {
    background: var(--wash);
    color: var(--accent);
  }
  header select {
    padding: 0.15rem 0.3rem;
    font-size: 0.85rem;
  }
  main {
    max-width: 82rem;
    margin: 0 auto;
    padding: 1.2rem 1.2rem 3rem;
  }
</style>
