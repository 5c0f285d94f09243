<script lang="ts">
  import { tick } from 'svelte';
  import { HUB_DATA, sourceName, type Source } from '../../data/source';
  import { loraSchema } from '../../model/loraSettings';
  import { isHubName } from '../../storage/modelRecords';
  import { namePath } from '../../training/experiment/faults';
  import { PRESET_NOTES } from '../../training/experiment/presets';
  import { kindOf, resolveExperiment } from '../../training/experiment/resolve';
  import { isSweep } from '../../training/experiment/sweep';
  import { download } from '../files';
  import { library, SUGGESTED_BASES } from '../library.svelte';
  import BackendSelect from '../parts/BackendSelect.svelte';
  import Heading from '../parts/Heading.svelte';
  import HubName from '../parts/HubName.svelte';
  import Missing from '../parts/Missing.svelte';
  import Pick from '../parts/Pick.svelte';
  import Select from '../parts/Select.svelte';
  import Status from '../parts/Status.svelte';
  import { Query } from '../query.svelte';
  import { route } from '../route.svelte';
  import { session } from '../session.svelte';
  import { startRun } from '../starting';
  import { checkDraft, fill, follow, form } from './draft.svelte';
  import Estimate from './Estimate.svelte';
  import { formOf } from './form';
  import Settings from './Settings.svelte';
  import Sweep from './Sweep.svelte';

  const missing = follow(route.query);
  const opening = new Query();
  let typed = $state('');
  let cannotFit = $state(false);
  let showsAll = $state(false);
  const { draft } = $derived(form);
  const { experiment, points, faults } = $derived(checkDraft());
  const kind = $derived(kindOf(draft));

  const unique = <Item extends { value: string }>(items: Item[]) =>
    items.filter(({ value }, index) => items.findIndex((other) => other.value === value) === index);
  // A data set is the same whatever it has come to be called.
  const keyOf = (source: Source) => {
    const id = library.datasetOf(source)?.id;
    return JSON.stringify(id ? library.sourceOf(id) : source);
  };
  const sources = $derived(
    unique([
      ...library.sources.map((choice) => ({
        ...choice,
        value: keyOf(library.sourceOf(choice.value)),
      })),
      { value: keyOf('codexglue'), label: `CodeXGLUE, from ${HUB_DATA.codexglue.hub}` },
      ...(experiment
        ? [{ value: keyOf(experiment.data.source), label: sourceName(experiment.data.source) }]
        : []),
    ]),
  );
  const starts = $derived(
    unique([
      ...library.writers,
      ...[...SUGGESTED_BASES, draft.model.pretrained ?? 'starter'].map((value) => ({
        value,
        label: value,
      })),
    ]),
  );

  function choose(name: string): void {
    const { source } = draft.data;
    typed = '';
    const own = source &&
      typeof source === 'object' && { data: { source: $state.snapshot(source) } };
    fill(resolveExperiment({ preset: name, ...own }), name, form.link);
  }

  function name(text: string): void {
    typed = text;
    if (isHubName(text.trim())) draft.model.pretrained = text.trim();
  }

  function useLora(wanted: boolean): void {
    if (draft.model.pretrained !== null) draft.model.lora = wanted ? loraSchema.parse({}) : null;
  }

  function start(): void {
    if (experiment) startRun(experiment);
  }

  async function showFault(): Promise<void> {
    showsAll = true;
    await tick();
    document.querySelector('.fault')?.scrollIntoView({ block: 'center' });
    document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }

  function open(file: File): void {
    void opening.run('Opening', async () => {
      fill(resolveExperiment(JSON.parse(await file.text())), '', form.link);
    });
  }
</script>

<Heading
  title="Train"
  about={route.query.clone && !missing
    ? 'A clone: only the stages that depend on what you change will run again.'
    : 'Pick an experiment, change what you like, and watch it run here.'}
/>

{#if missing}<Missing what={missing} />{/if}
<div class="columns" style:--least="20rem" role="radiogroup" aria-label="Preset">
  {#each Object.entries(PRESET_NOTES) as [name, note] (name)}
    <label class="card preset">
      <strong>
        <input
          type="radio"
          name="preset"
          checked={form.preset === name}
          onchange={() => choose(name)}
        />
        {name}
      </strong>
      <span class="quiet">{note}</span>
    </label>
  {/each}
</div>

<section class="card">
  <div class="row fields">
    <label class="field"><span>Name</span><input bind:value={form.draft.name} /></label>
    <Select
      label="Data"
      choices={sources}
      bind:value={
        () => keyOf(draft.data.source), (key) => (draft.data.source = JSON.parse(key) as Source)
      }
    />
    {#if draft.model.pretrained !== null}<Select
        label="Start from"
        choices={starts}
        bind:value={
          () => draft.model.pretrained ?? '', (chosen) => (form.draft.model.pretrained = chosen)
        }
      />
      <HubName
        label="Or any name on the hub"
        suggestions={SUGGESTED_BASES}
        bind:value={() => typed, name}
      />
      <label>
        <input
          type="checkbox"
          checked={!!draft.model.lora}
          onchange={({ currentTarget }) => useLora(currentTarget.checked)}
        /> LoRA
      </label>
    {/if}
    <BackendSelect />
    <button class="primary" disabled={!experiment || cannotFit || !!session.active} onclick={start}>
      Start
    </button>
  </div>
  {#if faults.length > 0}
    <div class="error" role="alert">
      {#each faults as fault (fault)}<p>{namePath(draft, fault.path)}: {fault.message}</p>{/each}
      <button class="small" onclick={showFault}>Show the setting</button>
    </div>
  {:else if session.active}
    <p class="notice">This tab is training. Stop that run, or wait for it, to start another.</p>
  {:else}
    <Estimate {points} bind:cannotFit />
  {/if}
</section>

<section class="card">
  <details open={isSweep(draft)}>
    <summary>Sweep</summary>
    <div class="stack">
      <Sweep
        bind:draft={form.draft}
        error={faults.find(({ path }) => path[0] === 'sweep')?.message}
      />
    </div>
  </details>
  <details bind:open={showsAll}>
    <summary>All settings</summary>
    <p class="quiet">
      A setting marked “thesis” is one that the thesis fixes. A report lists where a run departs
      from those.
    </p>
    <Settings bind:values={form.draft} fields={formOf(kind)} {faults} />
  </details>
  <div class="row">
    <Pick label="Open an experiment or report" accept=".json" onpick={([{ file }]) => open(file)} />
    <button onclick={() => download(`${draft.name}.json`, JSON.stringify(draft, null, 2))}>
      Save as a file
    </button>
  </div>
  <Status query={opening} />
</section>

<style>
  .preset {
    height: 100%;
    gap: 0.3rem;
    cursor: pointer;
  }
  .preset:has(:checked) {
    border-color: var(--accent);
    background: var(--wash);
  }
</style>
