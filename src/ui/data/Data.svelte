<script lang="ts">
  import { kept } from '../kept.svelte';
  import { library } from '../library.svelte';
  import Heading from '../parts/Heading.svelte';
  import Missing from '../parts/Missing.svelte';
  import Rename from '../parts/Rename.svelte';
  import Select from '../parts/Select.svelte';
  import { goTo, linkTo, route } from '../route.svelte';
  import Import from './Import.svelte';
  import Survey from './Survey.svelte';

  const chosen = kept('data', { id: 'starter', model: 'starter' });
  const id = $derived(route.id || (library.hasSource(chosen.id) ? chosen.id : 'starter'));
  const model = $derived(
    library.writers.some(({ value }) => value === chosen.model) ? chosen.model : 'starter',
  );
  const dataset = $derived(library.datasets.find((candidate) => candidate.id === id));
  $effect(() => void (chosen.id = id));
</script>

<Heading
  title="Data"
  about="Bring your own code or a data set. It is read here, and stays in this browser."
/>
<Import />
<div class="row fields">
  <Select
    label="Data set"
    choices={library.sources}
    bind:value={() => id, (other) => goTo(`data/${other}`)}
  />
  {#if library.hasSource(id)}
    <Select
      label="As read by"
      choices={library.writers}
      bind:value={() => model, (other) => (chosen.model = other)}
    />
    {#if dataset}<Rename holding={{ kind: 'dataset', id, name: dataset.name }} />{/if}
    {#if dataset?.counts.documented !== 0}<a class="button" href={linkTo('train', { data: id })}>
        Train on it
      </a>{/if}
    <a class="button" href={linkTo('map', { data: id })}>Map it</a>
  {/if}
</div>
{#if library.hasSource(id)}
  {#key `${id}/${model}`}<Survey {id} {model} />{/key}
{:else}
  <Missing what="data set" />
{/if}
