<script lang="ts">
  import { tick } from 'svelte';
  import { placeKey } from '../../python/places';
  import { describeMismatch } from '../../python/stale';
  import type { Wording } from '../../python/styles';
  import { docstringFor, placesIn } from '../../writing/gaps';
  import type { Suggestion } from '../../writing/review';
  import { percent } from '../format';
  import { kept } from '../kept.svelte';
  import Pager from '../parts/Pager.svelte';
  import Scroll from '../parts/Scroll.svelte';
  import { reviewer } from './reviewer.svelte';

  const SIZE = 10;
  const queue = $derived(reviewer.queue);
  const reading = kept<{ key?: string }>('suggestion', {});
  /** What is being typed, by function. It waits there until it is saved or cancelled. */
  const drafts = kept<Partial<Record<string, Required<Wording>>>>('edits', {});
  let form = $state<HTMLFormElement>();
  const focusForm = () => form?.querySelector('input')?.focus();

  const chosen = $derived(queue.findIndex((item) => item.key === reading.key));
  const place = $derived(
    chosen >= 0
      ? chosen
      : Math.max(
          0,
          queue.findIndex(({ suggestion }) => !suggestion.decision),
        ),
  );
  const page = $derived(Math.floor(place / SIZE));
  const item = $derived(queue[place]);
  const edited = $derived(drafts[item.key]);
  const isEditable = $derived(!item.stale || placesIn(item).length > 0);

  // Suggestions that are still arriving must not change the one that is being read.
  $effect(() => {
    if (chosen < 0) reading.key = item.key;
  });

  function move(to: number): void {
    reading.key = queue[Math.max(0, Math.min(queue.length - 1, to))].key;
  }

  function decide(decision: Suggestion['decision'], wording: Wording = item.suggestion): void {
    if (decision !== 'rejected' && !wording.text.trim()) return;
    const final =
      decision === 'accepted' && item.suggestion.decision === 'edited' ? 'edited' : decision;
    drafts[item.key] = undefined;
    void reviewer.decide(item.key, {
      ...item.suggestion,
      ...wording,
      decision: final,
      changed: false,
    });
    if (decision) move(place + 1);
  }

  async function edit(): Promise<void> {
    if (!isEditable) return;
    const { text, descriptions } = item.suggestion;
    drafts[item.key] = { text, descriptions: { ...descriptions } };
    await tick();
    focusForm();
  }

  const KEYS: Partial<Record<string, () => unknown>> = {
    a: () => decide('accepted'),
    r: () => decide('rejected'),
    e: edit,
    j: () => move(place + 1),
    k: () => move(place - 1),
    u: () => (reading.key = reviewer.undo() ?? reading.key),
  };

  function onkeydown(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.key === 'Escape') drafts[item.key] = undefined;
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches('input:not([type=file])'))
      return;
    if (edited !== undefined) {
      // Typing goes on in the summary, wherever a click has left the focus.
      const presses =
        target.matches('button, a, summary, select') && [' ', 'Enter'].includes(event.key);
      if (!presses && /^(.|Backspace|Enter)$/u.test(event.key)) focusForm();
      return;
    }
    const action = KEYS[event.key.toLowerCase()];
    if (!action) return;
    // A drop-down that still has the focus would take the letter for a choice.
    event.preventDefault();
    action();
  }

  function save(event: Event): void {
    event.preventDefault();
    const wording = $state.snapshot(edited) ?? item.suggestion;
    const [before, after] = [item.suggestion, wording].map((one) => docstringFor(item, one));
    decide(before === after ? 'accepted' : 'edited', wording);
  }
</script>

<svelte:window {onkeydown} />

<div class="columns">
  <section class="card" aria-label="Suggestion">
    <div class="row apart">
      <div>
        <h2>{item.name}</h2>
        <p class="quiet">{item.path}:{item.line}</p>
      </div>
      <span class="tag {item.suggestion.decision}">
        {item.suggestion.decision ??
          (item.stale ? 'stale' : `${percent(item.suggestion.confidence)} confident`)}
      </span>
    </div>
    {#if item.suggestion.changed}<p class="notice">
        The code has changed since this was decided. Decide again to confirm it.
      </p>{/if}
    {#if item.stale}<p class="notice">
        Its docstring is stale: it {item.stale.mismatches.map(describeMismatch).join(', and ')}.
      </p>{/if}
    {#if edited === undefined}
      <div class="row">
        <button class="primary" onclick={KEYS.a}>Accept <kbd>A</kbd></button>
        <button disabled={!isEditable} onclick={KEYS.e}>Edit <kbd>E</kbd></button>
        <button onclick={KEYS.r}>Reject <kbd>R</kbd></button>
        <button disabled={!reviewer.canUndo} onclick={KEYS.u}>Undo <kbd>U</kbd></button>
        {#if item.suggestion.decision}<button onclick={() => decide(undefined)}>
            Clear the decision
          </button>{/if}
        <span class="quiet"><kbd>J</kbd> next, <kbd>K</kbd> previous</span>
      </div>
    {:else}
      <form class="stack" onsubmit={save} bind:this={form}>
        <div class="row">
          {#if !item.stale}<input aria-label="Summary" required bind:value={edited.text} />{/if}
          <button class="primary">Save <kbd>Enter</kbd></button>
          <button type="button" onclick={() => (drafts[item.key] = undefined)}>
            Cancel <kbd>Esc</kbd>
          </button>
        </div>
        {#each placesIn(item) as part, index (index)}
          <label class="row">
            <code>{part.name || part.kind}</code><input
              bind:value={edited.descriptions[placeKey(part)]}
            />
          </label>
        {/each}
      </form>
    {/if}
    <pre class="code docstring">{docstringFor(item, edited ?? item.suggestion)}</pre>
    {#if item.stale}<details>
        <summary>As it is now</summary>
        <pre class="code">{item.stale.docstring}</pre>
      </details>{/if}
    <Scroll label="Code" height="22rem"><pre class="code">{item.code}</pre></Scroll>
  </section>
  <section class="card">
    <div class="row apart">
      <h2>Most confident first</h2>
      <Pager bind:page={() => page, (next) => move(next * SIZE)} total={queue.length} size={SIZE} />
    </div>
    <ol class="plain">
      {#each queue.slice(page * SIZE, (page + 1) * SIZE) as { key: own, name, suggestion, stale }, index (own)}
        <li>
          <button
            class="item"
            aria-current={own === item.key}
            onclick={() => move(page * SIZE + index)}
          >
            <span class="row apart">
              <code>{name}</code><span class="tag {suggestion.decision}">
                {suggestion.decision ??
                  (stale ? 'stale' : percent(suggestion.confidence))}{suggestion.changed
                  ? ', changed'
                  : ''}
              </span>
            </span>
            <span class="quiet">{suggestion.text}</span>
          </button>
        </li>
      {/each}
    </ol>
  </section>
</div>

<style>
  input {
    flex: 1;
  }
</style>
