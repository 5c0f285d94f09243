<script lang="ts">
  import { HUB_DATA, sourceName, type Source } from '../../data/source';
  import { messageOf } from '../../errors';
  import { loraSchema } from '../../model/loraSettings';
  import { isHubName } from '../../storage/modelRecords';
  import { PRESET_NOTES } from '../../training/experiment/presets';
  import { resolveExperiment } from '../../training/experiment/resolve';
  import { download } from '../files';
  import { Job } from '../job.svelte';
  import { library, SUGGESTED_BASES } from '../library.svelte';
  import BackendSelect from '../parts/BackendSelect.svelte';
  import Heading from '../parts/Heading.svelte';
  import HubName from '../parts/HubName.svelte';
  import Pick from '../parts/Pick.svelte';
  import Select from '../parts/Select.svelte';
  import Status from '../parts/Status.svelte';
  import { route } from '../route.svelte';
  import { session } from '../session.svelte';
  import Estimate from './Estimate.svelte';
  import SettingsTree from './SettingsTree.svelte';
  import { startRun } from './start';

  const original = session.runs?.find(({ id }) => id === route.query.clone)?.experiment;
  const firstPreset = route.query.data ? 'finetune' : 'quickstart';
  const ownData = route.query.data ? { data: { source: library.sourceOf(route.query.data) } } : {};
  let preset = $state(original ? '' : firstPreset);
  let draft = $state(
    resolveExperiment(
      original
        ? { ...original, name: `${original.name.slice(0, 75)} copy` }
        : { preset: firstPreset, ...ownData },
    ),
  );
  const opening = new Job();
  let typed = $state('');

  const checked = $derived.by(() => {
    try {
      return resolveExperiment($state.snapshot(draft));
    } catch (error) {
      return messageOf(error);
    }
  });

  const unique = <Item extends { value: string }>(items: Item[]) =>
    items.filter(({ value }, index) => items.findIndex((other) => other.value === value) === index);
  const keyOf = (source: Source) => JSON.stringify(source);
  const sources = $derived(
    unique([
      ...library.sources.map(({ value, label }) => ({
        value: keyOf(library.sourceOf(value)),
        label,
      })),
      { value: keyOf('codexglue'), label: `CodeXGLUE, from ${HUB_DATA.codexglue.hub}` },
      ...(typeof checked === 'string'
        ? []
        : [{ value: keyOf(checked.data.source), label: sourceName(checked.data.source) }]),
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
  const rows = $derived(
    library.datasets.find(({ id }) => keyOf(library.sourceOf(id)) === keyOf(draft.data.source))
      ?.counts.documented,
  );

  function choose(name: string): void {
    const { source } = draft.data;
    typed = '';
    draft = resolveExperiment({
      preset: (preset = name),
      ...(source && typeof source === 'object' && { data: { source: $state.snapshot(source) } }),
    });
  }

  function name(text: string): void {
    typed = text;
    if (isHubName(text.trim())) draft.model.pretrained = text.trim();
  }

  function useLora(wanted: boolean): void {
    if (draft.model.pretrained !== null) draft.model.lora = wanted ? loraSchema.parse({}) : null;
  }

  function open(file: File): void {
    void opening.run('Opening', async () => {
      draft = resolveExperiment(JSON.parse(await file.text()));
      preset = '';
    });
  }
</script>

<Heading
  title="Train"
  about={original
    ? 'A clone: only the stages that depend on what you change will run again.'
    : 'Pick an experiment, change what you like, and watch it run here.'}
/>

<div class="columns" style:--least="15rem" role="radiogroup" aria-label="Preset">
  {#each Object.entries(PRESET_NOTES) as [name, note] (name)}
    <label class="card preset">
      <strong>
        <input type="radio" name="preset" checked={preset === name} onchange={() => choose(name)} />
        {name}
      </strong>
      <span class="quiet">{note}</span>
    </label>
  {/each}
</div>

<section class="card">
  <div class="row fields">
    <label class="field"><span>Name</span><input bind:value={draft.name} /></label>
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
        bind:value={draft.model.pretrained}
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
    <button
      class="primary"
      disabled={typeof checked === 'string' || !!session.active}
      onclick={() => typeof checked !== 'string' && startRun(checked)}
    >
      Start
    </button>
  </div>
  {#if typeof checked === 'string'}
    <p class="error" role="alert">{checked}</p>
  {:else if session.active}
    <p class="notice">This tab is training. Stop that run, or wait for it, to start another.</p>
  {:else}
    <Estimate experiment={checked} {rows} />
  {/if}
</section>

<section class="card">
  <details>
    <summary>All settings</summary>
    <p class="quiet">
      A setting marked “thesis” is one that the thesis fixes. A report lists where a run departs
      from those.
    </p>
    <SettingsTree bind:fields={draft} />
  </details>
  <div class="row">
    <Pick label="Open an experiment or report" accept=".json" onpick={([{ file }]) => open(file)} />
    <button onclick={() => download(`${draft.name}.json`, JSON.stringify(draft, null, 2))}>
      Save as a file
    </button>
  </div>
  <Status job={opening} />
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
