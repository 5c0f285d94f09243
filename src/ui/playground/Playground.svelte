<script lang="ts">
  import type { Decoding } from '../../decoding/settings';
  import { library } from '../library.svelte';
  import AddModel from '../parts/AddModel.svelte';
  import Heading from '../parts/Heading.svelte';
  import WriterOffer from '../parts/WriterOffer.svelte';
  import { toggled } from '../parts/toggled';
  import { route } from '../route.svelte';
  import Quickstart from '../train/Quickstart.svelte';
  import TryBox from './TryBox.svelte';

  const MOST_MODELS = 4;
  const SLIDERS = [
    { key: 'beams', label: 'Beams', min: 1, max: 8, step: 1 },
    { key: 'maxTokens', label: 'Most tokens', min: 4, max: 64, step: 1 },
    { key: 'lengthPenalty', label: 'Length penalty', min: 0, max: 3, step: 0.05 },
    { key: 'repetitionPenalty', label: 'Repetition penalty', min: 1, max: 3, step: 0.05 },
  ] as const;

  let chosen = $state(
    route.query.models?.split(',').slice(0, MOST_MODELS) ?? [library.usualWriter],
  );
  let decoding = $state<Partial<Decoding>>({});
  const models = $derived(library.writers.filter(({ value }) => chosen.includes(value)));
</script>

<Heading
  title="Playground"
  about="Write a Python function, and a model writes its docstring. Nothing leaves this machine."
>
  <Quickstart />
</Heading>

<WriterOffer onready={() => (chosen = ['writer', ...chosen].slice(0, MOST_MODELS))} />

{#if library.writers.length > 1}
  <div class="row" role="group" aria-label="Models">
    {#each library.writers as { value, label } (value)}
      <label>
        <input
          type="checkbox"
          bind:checked={() => chosen.includes(value), (on) => (chosen = toggled(chosen, value, on))}
          disabled={models.length >= MOST_MODELS && !chosen.includes(value)}
        />
        {label}
      </label>
    {/each}
  </div>
{/if}

<details>
  <summary>Try a pretrained model</summary>
  <AddModel
    onadd={(name) =>
      (chosen = [...chosen.filter((other) => other !== name), name].slice(-MOST_MODELS))}
  />
</details>

<TryBox {models} {decoding}>
  {#snippet children(used)}
    <details>
      <summary>Decoding settings</summary>
      <div class="columns" style:--least="11rem">
        {#each SLIDERS as { key, label, ...range } (key)}
          {const value = $derived(decoding[key] ?? used?.[key])}
          <label class="field">
            <span>{label}: {value}</span>
            <input
              type="range"
              {...range}
              {value}
              oninput={({ currentTarget }) => (decoding[key] = currentTarget.valueAsNumber)}
            />
          </label>
        {/each}
        <label>
          <input
            type="checkbox"
            checked={decoding.earlyStopping ?? used?.earlyStopping}
            onchange={({ currentTarget }) => (decoding.earlyStopping = currentTarget.checked)}
          />
          Stop early
        </label>
        <button class="small" onclick={() => (decoding = {})}>Use each model's own</button>
      </div>
    </details>
  {/snippet}
</TryBox>
