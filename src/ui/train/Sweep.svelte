<!-- The settings that an experiment sweeps, and the values of each. -->
<script lang="ts">
  import { CHOICES } from '../../training/experiment/options';
  import type { Experiment } from '../../training/experiment/schema';
  import { flatten } from '../../training/experiment/differences';
  import { describeValue, parseValue } from '../../training/experiment/setting';
  import { CRITERIA } from '../../training/report/sweepTable';
  import Select from '../parts/Select.svelte';

  let { draft = $bindable(), error }: { draft: Experiment; error?: string } = $props();
  const present = $derived(
    flatten(draft).filter(
      ([path]) => !/^(sweep|selectBy|.*source$|(.*\.)?(encoders|arms|schedule)$)/.test(path),
    ),
  );
  const choices = $derived([
    { value: '', label: 'Choose one' },
    ...present
      .filter(([path]) => !(path in draft.sweep))
      .map(([value]) => ({ value, label: value })),
  ]);

  function add(path: string): void {
    const [, text] = present.find(([other]) => other === path) ?? [];
    if (text !== undefined) draft.sweep[path] = [parseValue(text)];
  }

  /** As JSON if it can be, so that a value may hold commas. */
  function valuesOf(text: string): unknown[] {
    const list = parseValue(`[${text}]`);
    return Array.isArray(list) ? list : text.split(',').map((value) => parseValue(value.trim()));
  }
</script>

<p class="quiet">
  Every combination of these values is run, and they share the stages that they have in common.
</p>
{#each Object.entries(draft.sweep) as [path, values] (path)}
  <div class="row fields">
    <label class="field">
      <span>Values of {path}, with commas between</span>
      <input
        size="30"
        value={values.map(describeValue).join(', ')}
        onchange={({ currentTarget }) => (draft.sweep[path] = valuesOf(currentTarget.value))}
      />
    </label>
    <button
      aria-label="Do not sweep {path}"
      onclick={() => Reflect.deleteProperty(draft.sweep, path)}
    >
      Remove
    </button>
  </div>
{/each}
{#if error}<p class="fault">{error}</p>{/if}
<div class="row fields">
  {#key choices.length}<Select
      label="Add a setting to sweep"
      {choices}
      bind:value={() => '', add}
    />{/key}
  <Select
    label="Choose the best by validation"
    choices={CHOICES.selectBy.map((value) => ({ value, label: CRITERIA[value].title }))}
    bind:value={draft.selectBy}
  />
</div>
