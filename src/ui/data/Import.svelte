<script lang="ts">
  import { LANGUAGES } from '../../data/languages';
  import Drop from '../parts/Drop.svelte';
  import JobStatus from '../parts/JobStatus.svelte';
  import Pick from '../parts/Pick.svelte';
  import Select from '../parts/Select.svelte';
  import { choices, importing } from './importing.svelte';
  import Preview from './Preview.svelte';

  const hasCode = $derived(
    !!(importing.roles.code ?? (importing.roles.before && importing.roles.after)),
  );
</script>

<Drop onpick={(picked) => importing.take(picked)} />
<section class="card">
  <div class="row fields">
    <Pick label="Import a folder" folder onpick={(picked) => importing.take(picked)} />
    <Pick label="Import files" onpick={(picked) => importing.take(picked)} />
    <Pick label="Import a git history" folder onpick={(picked) => importing.take(picked, true)} />
    <label class="field">
      <span>Leave out, as in .gitignore</span><input
        placeholder="tests/ *_pb2.py"
        bind:value={choices.exclude}
      />
    </label>
  </div>
  <p class="quiet">
    Or drop them here: Python, zip, wheel, tar.gz, JSON Lines, JSON, CSV, TSV or Parquet. After you
    mend a file, choose it again.
  </p>
  <JobStatus kinds={['import']} />
  {#if importing.table}
    <h2>The columns of {importing.table.preview.path}</h2>
    <Preview preview={importing.table.preview} bind:roles={importing.roles} />
    {#if !hasCode}<p class="notice">Say which column holds the code.</p>{/if}
    <div class="row fields">
      {#if !importing.roles.language}
        <Select
          label="Language"
          choices={LANGUAGES.map((value) => ({ value, label: value }))}
          bind:value={importing.language}
        />
      {/if}
      <button class="primary" disabled={!hasCode} onclick={() => importing.confirm()}>
        Import
      </button>
      <button onclick={() => (importing.table = undefined)}>Cancel</button>
    </div>
  {/if}
</section>
