<script lang="ts">
  import { proxy } from 'comlink';
  import type { Picked } from '../../../workers/setup';
  import { count } from '../format';
  import { Job } from '../job.svelte';
  import { library } from '../library.svelte';
  import Drop from '../parts/Drop.svelte';
  import Pick from '../parts/Pick.svelte';
  import Status from '../parts/Status.svelte';
  import { goTo } from '../route.svelte';
  import { inWorker } from '../workers';

  const ROLES = ['code', 'docstring', 'name', 'path', 'project', 'before', 'after'];
  const job = new Job();
  const names = $state<Record<string, string>>({});
  let exclude = $state('');
  let last = $state.raw<[Picked[], boolean]>();

  function read(picked: Picked[], history = false): void {
    last = [picked, history];
    const tops = picked.map(({ path }) => path.split('/')[0]);
    const name = `${tops[0]}${tops.some((top) => top !== tops[0]) ? ' and others' : ''}${history ? ' (history)' : ''}`;
    const options = {
      history,
      columns: Object.fromEntries(Object.entries(names).filter(([, column]) => column)),
      exclude: exclude.split(/\s+/).filter(Boolean),
    };
    void job.run(`Reading ${name}`, async (signal) => {
      const show = (rows: number) => {
        if (!signal.aborted) job.doing = `Reading ${name}: ${count(rows)} rows so far`;
      };
      const { id } = await inWorker(
        'data',
        (api) => api.importPicked(name, picked, options, proxy(show)),
        signal,
      );
      await library.refresh();
      goTo(`data/${id}`);
    });
  }
</script>

<Drop onpick={read} />
<section class="card">
  <div class="row">
    <Pick label="Import a folder" folder onpick={read} />
    <Pick label="Import files" onpick={read} />
    <Pick label="Import a git history" folder onpick={(picked) => read(picked, true)} />
    <span class="quiet">
      or drop them here: Python, zip, wheel, tar.gz, JSON Lines, JSON, CSV, TSV or Parquet.
    </span>
  </div>
  <Status {job} cancellable />
  <details open={job.error?.includes('column')}>
    <summary>Columns and exclusions</summary>
    <div class="row fields">
      {#each ROLES as role (role)}
        <label class="field">
          <span>Column for {role}</span><input
            size="12"
            placeholder="by its name"
            bind:value={names[role]}
          />
        </label>
      {/each}
      <label class="field">
        <span>Leave out, as in .gitignore</span><input
          placeholder="tests/ *_pb2.py"
          bind:value={exclude}
        />
      </label>
      <button disabled={!last} onclick={() => last && read(...last)}>Import again</button>
    </div>
  </details>
</section>
