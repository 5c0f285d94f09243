<!-- An input for every setting of one part of an experiment. -->
<script lang="ts">
  import type { Fields } from '../../data/sources/records';
  import { uniqueName } from '../../storage/names';
  import type { Fault } from '../../training/experiment/faults';
  import { newItem, type Field } from './form';
  import Setting from './Setting.svelte';
  import Self from './Settings.svelte';

  interface Props {
    values: Fields;
    fields: Record<string, Field>;
    /** With paths from here. */
    faults: Fault[];
    /** By names, as a sweep has it. */
    path?: string;
  }

  let { values = $bindable(), fields, faults, path = '' }: Props = $props();
  const ITEM_NAMES: Partial<Record<string, string>> = {
    encoders: 'encoder',
    arms: 'arm',
    schedule: 'stage',
  };
  const UNSET: Partial<Record<string, string>> = { schedule: "Follow the experiment's schedule" };

  const pathOf = (key: string) => (path ? `${path}.${key}` : key);
  const words = (key: string) => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const within = (all: Fault[], key: PropertyKey) =>
    all
      .filter((fault) => fault.path[0] === key)
      .map((fault) => ({ ...fault, path: fault.path.slice(1) }));
  const ownName = (list: Fields[], wanted: string) =>
    uniqueName(
      wanted,
      list.map(({ name }) => String(name)),
    );
  /** A fault opens its section, and mending it does not close that again. */
  const openOn = (own: Fault[]) => (details: HTMLDetailsElement) =>
    void (details.open ||= own.length > 0);
</script>

<div class="inputs">
  {#each Object.entries(fields) as [key, field] (key)}
    {#if !('fields' in field) && !(key === 'pretrained' && values[key] === null)}
      <Setting
        label={words(key)}
        path={pathOf(key)}
        {field}
        error={within(faults, key).at(0)?.message}
        bind:value={values[key]}
      />
    {/if}
  {/each}
</div>
{#each Object.entries(fields) as [key, field] (key)}
  {#if 'fields' in field}
    {const own = $derived(within(faults, key))}
    <details {@attach openOn(own)}>
      <summary>{words(key)}</summary>
      {#if field.unset?.value === null}
        <label>
          <input
            type="checkbox"
            name={pathOf(key)}
            bind:checked={
              () => !values[key],
              (off) =>
                (values[key] = off ? null : field.kind === 'list' ? [] : newItem(field.fields))
            }
          />
          {UNSET[key] ?? 'Off'}
        </label>
      {/if}
      {#each own.filter((fault) => fault.path.length === 0) as fault (fault)}<p class="fault">
          {fault.message}
        </p>{/each}
      {#if values[key] && field.kind === 'group'}
        <Self
          bind:values={values[key] as Fields}
          fields={field.fields}
          faults={own}
          path={pathOf(key)}
        />
      {:else if values[key]}
        {const list = $derived(values[key] as Fields[])}
        {#each list as item, index (item)}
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
                  list.splice(index + 1, 0, {
                    ...$state.snapshot(item),
                    name: ownName(list, name),
                  })}
              >
                Copy
              </button>
              <button
                class="small"
                aria-label="Remove {name}"
                onclick={() => list.splice(index, 1)}
              >
                Remove
              </button>
            </div>
            <Self
              bind:values={list[index]}
              fields={field.fields}
              faults={within(own, index)}
              path="{pathOf(key)}.{name}"
            />
          </div>
        {/each}
        <div>
          <button
            class="small"
            onclick={() =>
              list.push({
                ...newItem(field.fields),
                name: ownName(list, `new ${ITEM_NAMES[key]}`),
              })}
          >
            Add {key === 'schedule' ? 'a' : 'an'}
            {ITEM_NAMES[key]}
          </button>
        </div>
      {/if}
    </details>
  {/if}
{/each}

<style>
  .inputs {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(11rem, 100%), 1fr));
    gap: 0.6rem 0.8rem;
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
    margin: 0.5rem 0 1rem;
  }
</style>
