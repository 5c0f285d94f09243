<!-- The open tab is in the address, so that Back and a reload keep it. -->
<script lang="ts" generics="Name extends string">
  import type { Snippet } from 'svelte';
  import { linkWith, route } from '../route.svelte';

  const {
    label,
    names,
    children,
  }: { label: string; names: readonly Name[]; children: Snippet<[Name]> } = $props();
  const open = $derived(names.find((name) => name === route.query.tab) ?? names[0]);
</script>

<nav class="row" aria-label={label}>
  {#each names as name (name)}
    <a href={linkWith({ tab: name })} aria-current={name === open ? 'true' : undefined}>{name}</a>
  {/each}
</nav>
<div class="stack">{@render children(open)}</div>

<style>
  nav {
    gap: 0;
    border-bottom: 1px solid var(--line);
  }
  a {
    margin-bottom: -1px;
    padding: 0.45rem 0.8rem;
    border-bottom: 2px solid transparent;
    color: var(--quiet);
    font-weight: 500;
    text-decoration: none;
  }
  a:hover,
  a[aria-current] {
    border-color: var(--accent);
    color: var(--accent);
  }
  /* A shorter tab must not pull the page from under the pointer. */
  div {
    min-height: 24rem;
  }
</style>
