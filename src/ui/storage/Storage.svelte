<script lang="ts">
  import { askToKeep, measureSpace, type Space } from '../../storage/space';
  import { untrack } from 'svelte';
  import type { Picked } from '../../../workers/setup';
  import { collectGarbage } from '../../storage/files';
  import {
    deleteHolding,
    listHoldings,
    RENAMABLE,
    type Holding,
  } from '../../training/housekeeping';
  import { bytes, date } from '../format';
  import { jobs } from '../jobs.svelte';
  import { library } from '../library.svelte';
  import AddModel from '../parts/AddModel.svelte';
  import BackendSelect from '../parts/BackendSelect.svelte';
  import Drop from '../parts/Drop.svelte';
  import Figures from '../parts/Figures.svelte';
  import Heading from '../parts/Heading.svelte';
  import JobStatus from '../parts/JobStatus.svelte';
  import Pick from '../parts/Pick.svelte';
  import Rename from '../parts/Rename.svelte';
  import Scroll from '../parts/Scroll.svelte';
  import Status from '../parts/Status.svelte';
  import { Query } from '../query.svelte';
  import { linkTo } from '../route.svelte';
  import { settings } from '../settings.svelte';
  import { inWorker } from '../workers';

  const KINDS = {
    run: 'Run',
    stage: 'Stage',
    dataset: 'Data set',
    model: 'Model',
    review: 'Project review',
    map: 'Cached map',
  };
  const reading = new Query();
  const changing = new Query();
  let holdings = $state.raw<Holding[]>([]);
  let space = $state<Space>({ persisted: false });
  let refused = $state(false);

  function change(doing: string, work: () => Promise<unknown>): void {
    void changing.run(doing, async () => {
      await work();
      await library.changed();
    });
  }

  function remove(holding: Holding): void {
    const when = holding.createdAt ? `, from ${date(holding.createdAt)}` : '';
    if (
      confirm(
        `Delete the ${KINDS[holding.kind].toLowerCase()} "${holding.name}"${when}? This cannot be undone.`,
      )
    )
      change('Deleting', () => deleteHolding(holding));
  }

  function bring(picked: Picked[]): void {
    const title = `Importing ${picked[0].path.split('/')[0]}`;
    void jobs.run({ kind: 'archive', title, link: linkTo('storage') }, async (job) => {
      const { run } = await inWorker('archive', (api) => api.importFiles(picked), job.signal);
      await library.changed();
      if (run) job.link = linkTo(`runs/${run.id}`);
      return run ? `It is the run "${run.experiment.name}".` : 'Every screen now offers the model.';
    });
  }

  $effect(() => {
    void library.version;
    untrack(() =>
      reading.run('Reading', async () => {
        holdings = await listHoldings();
        space = await measureSpace();
      }),
    );
  });
  change('Tidying', collectGarbage);
</script>

<Drop onpick={bring} />
<Heading title="Storage" about="Everything is kept in this browser, under {location.origin}.">
  <Pick label="Import an archive" accept=".zip" onpick={bring} />
  <Pick label="Import a model's folder" folder onpick={bring} />
</Heading>
<JobStatus kinds={['archive']} />
{#if reading.error}<Status query={reading} />{/if}
<Status query={changing} />

<section class="card">
  <div class="row apart">
    <Figures
      figures={{
        Used: bytes(space.usage ?? holdings.reduce((sum, holding) => sum + holding.bytes, 0)),
        'The browser allows': space.quota === undefined ? 'it does not say' : bytes(space.quota),
        'When the disk is nearly full': space.persisted ? 'it is kept' : 'it may be cleared',
      }}
    />
    {#if !space.persisted}<button
        onclick={() => change('Asking', async () => (refused = !(await askToKeep())))}
      >
        Ask the browser to keep it
      </button>{/if}
  </div>
  {#if space.quota}<progress
      aria-label="Share of the quota in use"
      value={space.usage}
      max={space.quota}
    ></progress>{/if}
  {#if refused}<p class="notice">
      The browser declined. A bookmark of this page may change its mind; until then, export the runs
      that matter.
    </p>{/if}
  <p class="quiet">
    A stage in training keeps its latest checkpoint and its best weights. A finished stage keeps
    only its best weights. Deleting a run leaves the stages that other runs share.
  </p>
  {#if holdings.length > 0}
    <Scroll label="What is stored">
      <table>
        <thead>
          <tr>
            <th>Name</th><th>Kind</th><th>Date</th><th class="figure">Frees</th><th>
              <span class="unseen">Action</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {#each holdings as holding (`${holding.kind}/${holding.id}`)}
            <tr>
              <th scope="row">{holding.name}</th>
              <td>
                {KINDS[holding.kind]}{holding.neededBy.length > 0
                  ? `, needed by ${holding.neededBy.join(', ')}`
                  : ''}
                {#if holding.status}<span class="tag {holding.status}">{holding.status}</span>{/if}
              </td>
              <td>
                {#if holding.createdAt}<time>{date(holding.createdAt)}</time>{/if}
              </td>
              <td class="figure">{bytes(holding.bytes)}</td>
              <td class="figure">
                {#if RENAMABLE.includes(holding.kind)}<Rename {holding} small />{/if}
                <button
                  class="small"
                  aria-label="Delete {holding.name}"
                  disabled={holding.neededBy.length > 0}
                  onclick={() => remove(holding)}
                >
                  Delete
                </button>
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    </Scroll>
  {/if}
</section>

<section class="card">
  <h2>Pretrained models</h2>
  <AddModel />
</section>

<section class="card">
  <h2>Settings of this browser</h2>
  <div class="row fields">
    <BackendSelect />
    <label class="field">
      <span>Seconds between checkpoints, at least</span><input
        type="number"
        min="0"
        bind:value={
          () => settings.checkpointSeconds,
          (seconds) => (settings.checkpointSeconds = Math.max(0, seconds ?? 30))
        }
      />
    </label>
    <label class="field">
      <span>The hub, or a mirror of it</span><input
        type="url"
        size="30"
        bind:value={settings.hub}
      />
    </label>
  </div>
</section>
