<!-- The input of one setting, with its error beside it. -->
<script lang="ts">
  import { isFixedByThesis } from '../../training/experiment/differences';
  import { describeValue, parseValue } from '../../training/experiment/setting';
  import type { Field } from './form';

  let {
    label,
    path,
    field,
    error,
    value = $bindable(),
  }: { label: string; path: string; field: Field; error?: string; value: unknown } = $props();
  const id = $props.id();
  const attributes = $derived({
    name: path,
    'aria-invalid': !!error,
    'aria-describedby': error && id,
  });

  function valueOf(text: string): unknown {
    if (text.trim() === '' && field.unset) return field.unset.value;
    if (field.kind === 'text') return text;
    return text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : parseValue(text);
  }
</script>

<div class="field">
  <label class="field">
    <span>
      {label}
      {#if isFixedByThesis(path) && label !== 'name'}<span class="tag thesis">thesis</span>{/if}
    </span>
    {#if field.kind === 'choice'}
      <select
        {...attributes}
        bind:value={() => value ?? null, (chosen) => (value = chosen ?? field.unset?.value)}
      >
        {#if field.unset}<option value={null}>not set</option>{/if}
        {#each field.values as option (option)}<option value={option}>{option}</option>{/each}
      </select>
    {:else}
      <input
        {...attributes}
        value={value === null || value === undefined ? '' : describeValue(value)}
        placeholder={field.unset && 'not set'}
        onchange={({ currentTarget }) => (value = valueOf(currentTarget.value))}
      />
    {/if}
  </label>
  {#if error}<p class="fault" {id}>{error}</p>{/if}
</div>
