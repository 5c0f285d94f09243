<script lang="ts">
  import { onDestroy, onMount } from 'svelte';
  import type { Problem } from '../../data/rows';
  import { PAGE_ROWS, type ShownRow, type Survey } from '../../data/survey';
  import { datasetProblems } from '../../storage/datasets';
  import { count, percent } from '../format';
  import { Job } from '../job.svelte';
  import { library } from '../library.svelte';
  import Chart from '../parts/Chart.svelte';
  import { colourOf, histogram } from '../parts/chart';
  import Figures from '../parts/Figures.svelte';
  import Pager from '../parts/Pager.svelte';
  import Problems from '../parts/Problems.svelte';
  import Status from '../parts/Status.svelte';
  import Tokens from '../parts/Tokens.svelte';
  import { settings } from '../settings.svelte';
  import { startWorker } from '../workers';

  const { id, model }: { id: string; model: string } = $props();
  const [worker, opening, searching] = [startWorker('data'), new Job(), new Job()];
  let facts = $state.raw<ReturnType<Survey['describe']>>();
  let problems = $state.raw<Problem[]>([]);
  let found = $state.raw({ total: 0, rows: [] as ShownRow[] });
  let query = $state('');
  let page = $state(0);

  onDestroy(() => worker.end());
  onMount(() =>
    opening.run('Reading the rows', async () => {
      const dataset = library.datasets.find((candidate) => candidate.id === id);
      problems = dataset ? await datasetProblems(dataset) : [];
      facts = await worker.call((api) => api.openSurvey(library.sourceOf(id), model, settings.hub));
    }),
  );

  $effect(() => {
    const request = [query, page] as const;
    if (facts)
      void searching.run(
        'Searching',
        async () => (found = await worker.call((api) => api.search(...request))),
      );
  });

  function lengthChart(what: string, lengths: number[], limit: number) {
    const cut = percent(
      lengths.filter((length) => length > limit).length / Math.max(1, lengths.length),
    );
    const series = [
      {
        name: '',
        colour: colourOf(0),
        mark: 'bars' as const,
        points: histogram(lengths, 4 * limit),
      },
    ];
    return {
      title: `${what}: ${cut} are cut off`,
      across: 'tokens; the last bar holds all that are longer',
      series,
      rules: [{ at: limit, label: 'limit' }],
    };
  }
</script>

<Status job={opening} />
{#if facts}
  {const some = $derived((value: number) => (value > 0 ? count(value) : undefined))}
  <section class="card">
    <Figures
      figures={{
        'Training pairs': count(facts.pairs),
        'State changes': some(facts.states),
        Revisions: some(facts.revisions),
        Projects: count(facts.projects),
        ...Object.fromEntries(
          Object.entries(facts.dropped).map(([reason, rows]) => [
            `Dropped: ${reason}`,
            count(rows),
          ]),
        ),
      }}
    />
    <Problems {problems} />
    <h2 class="unseen">Lengths</h2>
    <div class="columns">
      <Chart {...lengthChart('Functions', facts.sourceLengths, facts.sourceTokens)} />
      {#if facts.pairs > 0}<Chart
          {...lengthChart('Summaries', facts.targetLengths, facts.targetTokens)}
        />{/if}
    </div>
  </section>
  <section class="card">
    <div class="row apart">
      <input
        type="search"
        aria-label="Search the rows"
        placeholder="Search names, code and docstrings"
        size="34"
        bind:value={query}
        oninput={() => (page = 0)}
      />
      <Pager bind:page total={found.total} size={PAGE_ROWS} />
    </div>
    {#if searching.error}<Status job={searching} />{/if}
    {#each found.rows as row (row)}
      <details>
        <summary>
          <code>{row.title}</code>
          <span class="quiet">{row.place}</span>
          {#if row.dropped}<span class="tag">{row.dropped}</span>{:else}<span class="about">
              {row.summary?.slice(0, 100)}
            </span>{/if}
        </summary>
        <div class="columns">
          <div class="field">
            <span>Code</span>
            <pre class="code">{row.code}</pre>
          </div>
          <div class="field">
            <span>What the model reads</span>
            <Tokens {...row} />
            {#if row.other}<span>{row.summary ? 'What it learns to write' : 'After'}</span>
              <pre class="code">{row.summary ?? row.other}</pre>{/if}
            {#if row.plain !== row.summary}<span>The same, with plain summaries</span>
              <pre class="code">{row.plain}</pre>{/if}
          </div>
        </div>
      </details>
    {/each}
  </section>
{/if}

<style>
  summary {
    overflow-wrap: anywhere;
    font-weight: 400;
  }
  .about {
    font-size: 0.9rem;
  }
</style>
