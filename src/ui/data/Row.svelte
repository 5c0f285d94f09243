<!-- One row of a data set, folded to a line. -->
<script lang="ts">
  import type { ShownRow } from '../../data/survey';
  import { date } from '../format';
  import Tokens from '../parts/Tokens.svelte';

  const { row }: { row: ShownRow } = $props();
  const { change } = $derived(row);
  const ELEMENTS = { '+': 'ins', '-': 'del', ' ': 'span' };
</script>

<details>
  <summary>
    <code>{row.title}</code>
    <span class="quiet">{row.place}</span>
    {#if change}
      <code>{change.commit.slice(0, 7)}</code>
      {#if change.about}<span class="about">{change.about.message}</span>
        <span class="quiet">{date(change.about.time)}</span>{/if}
    {:else if row.dropped}
      <span class="tag">{row.dropped}</span>
    {:else}
      <span class="about">{row.summary?.slice(0, 100)}</span>
    {/if}
  </summary>
  <div class="columns">
    <div class="field">
      <span>{change ? 'The change' : 'Code'}</span>
      {#if change}
        <div class="code diff">
          {#each change.lines as { sign, text }, index (index)}
            <svelte:element this={ELEMENTS[sign]}>{`${sign} ${text}`}</svelte:element>
          {/each}
        </div>
      {:else}
        <pre class="code">{row.code}</pre>
      {/if}
    </div>
    <div class="field">
      <span>What the model reads{change ? ' of the old version' : ''}</span>
      <Tokens {...row} />
      {#if row.other && !change}
        <span>{row.summary ? 'What it learns to write' : 'After'}</span>
        <pre class="code">{row.summary ?? row.other}</pre>
      {/if}
      {#if row.plain !== row.summary}
        <span>The same, with plain summaries</span>
        <pre class="code">{row.plain}</pre>
      {/if}
    </div>
  </div>
</details>

<style>
  summary {
    overflow-wrap: anywhere;
    font-weight: 400;
  }
  .about {
    font-size: 0.9rem;
  }
  .diff > :global(*) {
    display: block;
    font: 0.85rem/1.5 var(--mono);
    text-decoration: none;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .diff > :global(ins) {
    background: color-mix(in srgb, var(--good) 18%, transparent);
  }
  .diff > :global(del) {
    background: color-mix(in srgb, var(--bad) 18%, transparent);
  }
</style>
