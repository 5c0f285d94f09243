<!-- An input for every setting of one part of an experiment. -->
<script lang="ts">
  import { isFields } from '../../data/sources/jsonShapes';
  import type { Fields } from '../../data/sources/records';
  import { isFixedByThesis } from '../../training/experiment/differences';
  import { OPTIONS } from '../../training/experiment/options';
  import Self from './SettingsTree.svelte';

  let { fields = $bindable(), path = '' }: { fields: Fields; path?: string } = $props();

  const isSection = (key: string) =>
    !['source', 'layers', 'projections'].includes(key) &&
    typeof fields[key] === 'object' &&
    fields[key] !== null;
  const keys = $derived(Object.keys(fields).filter((key) => path || key !== 'name'));
  const pathOf = (key: string) => (path ? `${path}.${key}` : key);
  const words = (key: string) => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const shown = (value: unknown) =>
    value === null ? '' : typeof value === 'string' ? value : JSON.stringify(value);

  function valueOf(key: string, text: string): unknown {
    if (text.trim() === '') return null;
    if (['name', 'from', 'encoder'].includes(key)) return text;
    try {
      return Number.isFinite(Number(text)) ? Number(text) : JSON.parse(text);
    } catch {
      return text;
    }
  }
</script>

<div class="inputs">
  {#each keys.filter((key) => !isSection(key)) as key (key)}
    {const fixed = $derived(isFixedByThesis(pathOf(key)))}
    <label class="field">
      <span>
        {words(key)}
        {#if key !== 'name'}<span class={['tag', { thesis: fixed }]}>
            {fixed ? 'thesis' : 'our choice'}
          </span>{/if}
      </span>
      {#if typeof fields[key] === 'boolean' && key !== 'checkpointing'}
        <input type="checkbox" name={pathOf(key)} bind:checked={fields[key] as boolean} />
      {:else if OPTIONS[key]}
        <select name={pathOf(key)} bind:value={fields[key]}>
          {#each OPTIONS[key] as option (option)}<option>{option}</option>{/each}
        </select>
      {:else}
        <input
          name={pathOf(key)}
          value={shown(fields[key])}
          placeholder="not set"
          onchange={({ currentTarget }) => (fields[key] = valueOf(key, currentTarget.value))}
        />
      {/if}
    </label>
  {/each}
</div>
{#each keys.filter(isSection) as key (key)}
  {const list = $derived(fields[key])}
  <details>
    <summary>{words(key)}</summary>
    {#if Array.isArray(list)}
      {#each list.filter(isFields) as item, index (item)}
        {const name = $derived(String(item.name))}
        <div class="stack item">
          <div class="row">
            <h3>{name}</h3>
            <button
              class="small"
              aria-label="Move {name} up"
              disabled={index === 0}
              onclick={() => list.splice(index - 1, 0, ...list.splice(index, 1))}
            >
              Move up
            </button>
            <button
              class="small"
              aria-label="Copy {name}"
              onclick={() =>
                list.splice(index + 1, 0, { ...$state.snapshot(item), name: `${name} copy` })}
            >
              Copy
            </button>
            <button class="small" aria-label="Remove {name}" onclick={() => list.splice(index, 1)}>
              Remove
            </button>
          </div>
          <Self bind:fields={list[index]} path="{pathOf(key)}.{name}" />
        </div>
      {/each}
      {#if list.length === 0}
        <button
          class="small"
          onclick={() =>
            list.push({
              name: 'new',
              ...(key === 'encoders' ? { objective: 'similar-code' } : { epochs: 1 }),
            })}
        >
          Add one
        </button>
      {/if}
    {:else}
      <Self bind:fields={fields[key] as Fields} path={pathOf(key)} />
    {/if}
  </details>
{/each}

<style>
  .inputs {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(13.5rem, 1fr));
    gap: 0.6rem 0.8rem;
  }
  input[type='checkbox'] {
    align-self: start;
    margin: 0.6rem 0;
  }
  details {
    margin-top: 0.6rem;
    padding-left: 0.8rem;
    border-left: 2px solid var(--line);
  }
  summary {
    text-transform: capitalize;
  }
  .item {
    gap: 0.4rem;
    margin-bottom: 1rem;
  }
</style>
