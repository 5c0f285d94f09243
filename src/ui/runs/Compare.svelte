<!-- Several runs on the test rows that they share. The oldest is the reference. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { differences } from '../../training/experiment/differences';
  import { comparisonTables, type RunComparison } from '../../training/report/comparisonTables';
  import type { Run } from '../../training/run';
  import Status from '../parts/Status.svelte';
  import Table from '../parts/Table.svelte';
  import TableExports from '../parts/TableExports.svelte';
  import Tabs from '../parts/Tabs.svelte';
  import { Query } from '../query.svelte';
  import { inWorker } from '../workers';
  import Curves from './Curves.svelte';
  import Finding from './Finding.svelte';
  import TestRows from './TestRows.svelte';

  const { runs }: { runs: Run[] } = $props();
  const query = new Query();
  let comparison = $state.raw<RunComparison>();
  const finished = $derived(runs.filter(({ report }) => report));
  const subject = $derived(finished.map(({ experiment }) => experiment.name).join(' and '));
  // A run's name goes before each of its arms, so long ones give way to numbers.
  const LONGEST_SHOWN_NAME = 16;
  const isNumbered = $derived(
    finished.some(({ experiment }) => experiment.name.length > LONGEST_SHOWN_NAME),
  );
  const names = $derived(
    finished.map(({ experiment }, index) => (isNumbered ? `Run ${index + 1}` : experiment.name)),
  );
  const key = $derived(
    isNumbered
      ? finished
          .map(({ experiment }, index) => `${names[index]} is "${experiment.name}".`)
          .join(' ')
      : '',
  );
  const settings = $derived(
    differences(runs.map(({ experiment }) => experiment)).map(({ path, values }) => [
      path,
      ...values.map((value) => value ?? ''),
    ]),
  );

  // The list of runs is rebuilt often, and only a change of names or ids calls for scoring again.
  const identity = $derived(subject + finished.map(({ id }) => id).join());
  $effect(() => {
    void identity;
    untrack(() =>
      query.run('Scoring the rows that they share', async (signal) => {
        comparison = undefined;
        if (finished.length > 1)
          comparison = await inWorker('data', (api) => api.compareRuns(finished, names), signal);
      }),
    );
  });
</script>

<Status {query} />
{#if comparison}
  {#if key}<p>{key}</p>{/if}
  <Finding {subject} differences={comparison.differences} testRows={comparison.rows.length} />
{/if}
<Tabs
  label="Comparison"
  names={comparison ? ['Scores', 'Test rows', 'Curves', 'Settings'] : ['Curves', 'Settings']}
>
  {#snippet children(tab)}
    {#if tab === 'Curves'}
      <Curves {runs} />
    {:else if tab === 'Settings'}
      <Table
        table={{
          title: 'Settings that differ',
          header: ['Setting', ...runs.map(({ experiment }) => experiment.name)],
          rows: settings,
          note: settings.length > 0 ? undefined : 'None.',
        }}
      />
    {:else if comparison && tab === 'Test rows'}
      <TestRows rows={comparison.rows} {subject} />
    {:else if comparison}
      {const tables = $derived(
        comparisonTables(comparison).map((table) => ({ ...table, note: `${table.note} ${key}` })),
      )}
      <Table table={tables[0]}><TableExports name="{subject} comparison" {tables} /></Table>
      <Table table={tables[1]} />
    {/if}
  {/snippet}
</Tabs>
