<script lang="ts">
  import type { EncoderChoice, Method } from '../../map/space';
  import { isShipped } from '../../storage/modelRecords';
  import { trainedName, type Run } from '../../training/run';
  import { count } from '../format';
  import { kept } from '../kept.svelte';
  import { describeRun, library } from '../library.svelte';
  import Heading from '../parts/Heading.svelte';
  import Missing from '../parts/Missing.svelte';
  import Select from '../parts/Select.svelte';
  import { goTo, route } from '../route.svelte';
  import { session } from '../session.svelte';
  import Panels from './Panels.svelte';
  import Replay from './Replay.svelte';

  const MOST_PANELS = 4;
  const OWN_DATA = 'run';
  const runs = $derived((session.runs ?? []).filter(({ models }) => models.length > 0));
  const last = kept<{ query: Partial<Record<string, string>> }>('map choices', { query: {} });
  const isLinked = $derived(Object.keys(route.query).length > 0);
  const asked = $derived(isLinked ? route.query : last.query);
  const run = $derived(runs.find(({ id }) => id === asked.run));
  const choices = $derived({
    data: {
      label: 'Data',
      choices: [...(run ? [{ value: OWN_DATA, label: "The run's own" }] : []), ...library.sources],
    },
    run: {
      label: 'Encoders',
      choices: [
        { value: 'encoder', label: "The lab's encoder" },
        { value: 'starter', label: 'Starter model' },
        ...runs.map((one) => ({
          value: one.id,
          label: one.experiment.name,
          detail: describeRun(one),
        })),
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
        (all.find(({ value }) => value === asked[key]) ?? all[0]).value,
      ]),
    ),
  );
  const missing = $derived.by(() => {
    const isGone = (key: string) =>
      isLinked && ![undefined, OWN_DATA, chosen[key]].includes(asked[key]);
    if (isGone('run')) return 'run or model';
    return isGone('data') ? 'data set' : undefined;
  });
  const source = $derived(
    run && chosen.data === OWN_DATA
      ? { stage: run.stages[0].id ?? '' }
      : library.sourceOf(chosen.data),
  );
  $effect(() => {
    if (isLinked && !missing) last.query = { ...route.query };
  });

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
          ...(isShipped(chosen.run)
            ? [{ ...alone, label: 'Untrained weights', untrained: 1 }]
            : []),
        ],
  );
</script>

<Heading
  title="Embedding map"
  about="Each point is a function. Drag to move, and drag with Shift to lasso."
/>
<div class="row fields">
  {#each Object.entries(choices) as [key, select] (key)}
    <Select
      {...select}
      bind:value={
        () => (missing && asked[key] ? asked[key] : chosen[key]),
        (value) => goTo('map', { ...chosen, [key]: value })
      }
    />
  {/each}
</div>
{#if missing}<Missing what={missing} />{:else}{#key JSON.stringify(chosen)}
    <Panels
      subject={alone.label}
      request={[source, Number(chosen.points), encoders, chosen.method as Method]}
    />
    <div class="columns">
      {#each run?.stages ?? [] as { key, title, frames } (key)}
        {#if frames && frames.length > 1}<Replay {title} {frames} />{/if}
      {/each}
    </div>
  {/key}{/if}
