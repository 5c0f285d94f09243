<!-- A field for any name on the hub, which suggests a few. -->
<script lang="ts">
  let {
    label,
    suggestions,
    value = $bindable(),
  }: { label: string; suggestions: string[]; value: string } = $props();
  const list = $props.id();
</script>

<label class="field">
  <span>{label}</span>
  <input {list} size="38" placeholder="owner/name" spellcheck="false" bind:value />
</label>
<datalist id={list}>
  {#each suggestions as suggestion (suggestion)}<option value={suggestion}></option>{/each}
</datalist>
