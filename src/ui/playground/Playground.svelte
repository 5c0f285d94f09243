<script lang="ts">
  import type { Decoding } from '../../decoding/settings';
  import { kept } from '../kept.svelte';
  import { library } from '../library.svelte';
  import AddModel from '../parts/AddModel.svelte';
  import Heading from '../parts/Heading.svelte';
  import Missing from '../parts/Missing.svelte';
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

  const view = kept('playground', {
    chosen: [library.usualWriter],
    decoding: {} as Partial<Decoding>,
    link: '',
  });
  const isOffered = (name: string) => library.writers.some(({ value }) => value === name);
  const linked = route.query.models?.split(',').slice(0, MOST_MODELS);
  if (linked && view.link !== linked.join())
    Object.assign(view, { chosen: linked, link: linked.join() });
  else if (!linked && !view.chosen.some(isOffered)) view.chosen = [library.usualWriter];
  const { chosen, decoding } = $derived(view);
  const models = $derived(library.writers.filter(({ value }) => chosen.includes(value)));
</script>

<Heading
  title="Playground"
  about="Write a Python function, and a model writes its docstring. Nothing leaves this machine."
>
  <Quickstart />
</Heading>

<WriterOffer onready={() => (view.chosen = ['writer', ...chosen].slice(0, MOST_MODELS))} />

{#if linked && !linked.every(isOffered)}<Missing what="model" />{/if}
{#if library.writers.length > 1 || models.length === 0}
  <div class="row" role="group" aria-label="Models">
    {#each library.writers as { value, label, detail } (value)}
      <label>
        <input
          type="checkbox"
          bind:checked={
            () => chosen.includes(value), (on) => (view.chosen = toggled(chosen, value, on))
          }
          disabled={models.length >= MOST_MODELS && !chosen.includes(value)}
        />
        {label}
        {#if detail}<span class="quiet">{detail}</span>{/if}
      </label>
    {/each}
  </div>
{/if}

<details>
  <summary>Try a pretrained model</summary>
  <AddModel
    onadd={(name) =>
      (view.chosen = [...chosen.filter((other) => other !== name), name].slice(-MOST_MODELS))}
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
        <button class="small" onclick={() => (view.decoding = {})}>Use each model's own</button>
      </div>
    </details>
  {/snippet}
</TryBox>
