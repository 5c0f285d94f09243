<script lang="ts">
  import { library } from '../library.svelte';
  import Heading from '../parts/Heading.svelte';
  import Select from '../parts/Select.svelte';
  import { goTo, linkTo, route } from '../route.svelte';
  import Import from './Import.svelte';
  import Survey from './Survey.svelte';

  const id = $derived(route.id || 'starter');
  let model = $state('starter');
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
    bind:value={() => id, (chosen) => goTo(`data/${chosen}`)}
  />
  <Select label="As read by" choices={library.writers} bind:value={model} />
  <a class="button" href={linkTo('train', { data: id })}>Train on it</a>
  <a class="button" href={linkTo('map', { data: id })}>Map it</a>
</div>
{#key `${id}/${model}`}<Survey {id} {model} />{/key}
