<script lang="ts">
  import type { Choice } from '../library.svelte';

  let {
    label,
    choices,
    value = $bindable(),
  }: { label: string; choices: readonly Choice[]; value: string } = $props();
</script>

<label class="field">
  <span>{label}</span>
  <select bind:value>
    {#each choices as choice (choice.value)}<option value={choice.value}>
        {choice.label}{choice.detail ? ` · ${choice.detail}` : ''}
      </option>{/each}
  </select>
</label>

<style>
  label {
    max-width: min(100%, 22rem);
  }
</style>
