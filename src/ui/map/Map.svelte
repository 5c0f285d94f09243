<script lang="ts">
  import type { EncoderChoice, Method } from '../../map/space';
  import { trainedName, type Run } from '../../training/run';
  import { count } from '../format';
  import { library } from '../library.svelte';
  import Heading from '../parts/Heading.svelte';
  import Select from '../parts/Select.svelte';
  import { goTo, route } from '../route.svelte';
  import { session } from '../session.svelte';
  import Panels from './Panels.svelte';
  import Replay from './Replay.svelte';

  const MOST_PANELS = 4;
  const runs = $derived((session.runs ?? []).filter(({ models }) => models.length > 0));
  const choices = $derived({
    data: { label: 'Data', choices: library.sources },
    run: {
      label: 'Encoders',
      choices: [
        { value: 'starter', label: 'Starter model' },
        ...runs.map(({ id, experiment }) => ({ value: id, label: experiment.name })),
        ...library.folders,
        ...library.writers.filter(({ value }) => value.startsWith('stage:')),
      ],
    },
    method: {
      label: 'Layout',
      choices: ['pca', 'umap'].map((value) => ({ value, label: value.toUpperCase() })),
    },
    points: {
      label: 'Functions, at most',
      choices: [1000, 5000, 20_000].map((value) => ({ value: String(value), label: count(value) })),
    },
  });
  const chosen = $derived(
    Object.fromEntries(
      Object.entries(choices).map(([key, { choices: all }]) => [
        key,
        (all.find(({ value }) => value === route.query[key]) ?? all[0]).value,
      ]),
    ),
  );
  const run = $derived(runs.find(({ id }) => id === chosen.run));

  function encodersOf({ id, experiment, models }: Run): EncoderChoice[] {
    const own = models.some(({ decoder }) => !decoder)
      ? models.filter(({ decoder }) => !decoder)
      : models;
    const trained = own.map((model) => ({ label: model.name, model: trainedName({ id }, model) }));
    const { pretrained } = experiment.model;
    return [
      pretrained
        ? { label: 'base', model: pretrained }
        : { ...trained[0], label: 'base (untrained)', untrained: experiment.seed },
      ...trained,
    ].slice(0, MOST_PANELS);
  }

  const alone = $derived({
    label: choices.run.choices.find(({ value }) => value === chosen.run)?.label ?? '',
    model: chosen.run,
  });
  const encoders = $derived(
    run
      ? encodersOf(run)
      : [
          alone,
          ...(chosen.run === 'starter'
            ? [{ ...alone, label: 'Untrained weights', untrained: 1 }]
            : []),
        ],
  );
</script>

<Heading
  title="Embedding map"
  about="Each point is a function. Point at one for its code, click for its neighbours, and drag with Shift to lasso."
/>
<div class="row fields">
  {#each Object.entries(choices) as [key, select] (key)}
    <Select
      {...select}
      bind:value={() => chosen[key], (value) => goTo('map', { ...chosen, [key]: value })}
    />
  {/each}
</div>
{#key JSON.stringify(chosen)}
  <Panels
    request={[
      library.sourceOf(chosen.data),
      Number(chosen.points),
      encoders,
      chosen.method as Method,
    ]}
  />
  <div class="columns">
    {#each run?.stages ?? [] as { key, title, frames } (key)}
      {#if frames && frames.length > 1}<Replay {title} {frames} />{/if}
    {/each}
  </div>
{/key}
