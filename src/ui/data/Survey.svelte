<script lang="ts">
  import { onDestroy, onMount, untrack } from 'svelte';
  import type { Problem } from '../../data/rows';
  import { PAGE_ROWS, type ShownRow, type Survey } from '../../data/survey';
  import { datasetProblems } from '../../storage/datasets';
  import Chart from '../charts/Chart.svelte';
  import { histogram, type Plot } from '../charts/series';
  import { count, percent } from '../format';
  import { kept } from '../kept.svelte';
  import { library } from '../library.svelte';

  import Figures from '../parts/Figures.svelte';
  import Pager from '../parts/Pager.svelte';
  import Problems from '../parts/Problems.svelte';
  import Status from '../parts/Status.svelte';
  import { Query } from '../query.svelte';
  import { settings } from '../settings.svelte';
  import { startWorker } from '../workers';
  import Row from './Row.svelte';

  const { id, model }: { id: string; model: string } = $props();
  const worker = startWorker('data');
  const opening = new Query();
  const searching = new Query();
  let facts = $state.raw<ReturnType<Survey['describe']>>();
  let problems = $state.raw<Problem[]>([]);
  let found = $state.raw({ total: 0, rows: [] as ShownRow[] });
  const typed = kept(`search of ${untrack(() => id)}`, { query: '' });
  const subject = $derived(library.nameOf(library.sourceOf(id)));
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
    const request = [typed.query, page] as const;
    if (facts)
      void searching.run(
        'Searching',
        async () => (found = await worker.call((api) => api.search(...request))),
      );
  });

  function lengthChart(what: string, lengths: number[], limit: number): Plot {
    const cut = percent(
      lengths.filter((length) => length > limit).length / Math.max(1, lengths.length),
    );

    return {
      title: `${what}: ${cut} are cut off`,
      x: { title: 'tokens; the last bar holds all that are longer' },
      y: { title: 'rows' },
      series: [{ name: '', style: 0, mark: 'bars', points: histogram(lengths, 4 * limit) }],
      rules: [{ at: limit, label: 'limit' }],
    };
  }
</script>

<Status query={opening} />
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
      <Chart {subject} plot={lengthChart('Functions', facts.sourceLengths, facts.sourceTokens)} />
      {#if facts.pairs > 0}<Chart
          {subject}
          plot={lengthChart('Summaries', facts.targetLengths, facts.targetTokens)}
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
        bind:value={typed.query}
        oninput={() => (page = 0)}
      />
      <Pager bind:page total={found.total} size={PAGE_ROWS} />
    </div>
    {#if searching.error}<Status query={searching} />{/if}
    {#each found.rows as row (row)}
      <Row {row} />
    {/each}
  </section>
{/if}
