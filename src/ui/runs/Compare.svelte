<script lang="ts">
  import { differences } from '../../training/experiment/differences';
  import { metricsTable } from '../../training/report/tables';
  import type { Run } from '../../training/run';
  import Table from '../parts/Table.svelte';
  import Curves from './Curves.svelte';

  const { runs }: { runs: Run[] } = $props();
  const arms = $derived(
    runs.flatMap(
      ({ experiment, report }) =>
        report?.arms.map((arm) => ({ ...arm, name: `${experiment.name}: ${arm.name}` })) ?? [],
    ),
  );
  const sameData = $derived(
    runs.every(
      ({ report }) =>
        !report || report.hashes.data === runs.find((run) => run.report)?.report?.hashes.data,
    ),
  );
  const settings = $derived(
    differences(runs.map(({ experiment }) => experiment)).map(({ path, values }) => [
      path,
      ...values.map((value) => value ?? ''),
    ]),
  );
</script>

<Curves {runs} />
{#if arms.length > 0}
  <Table
    table={metricsTable(
      'Results',
      arms,
      sameData
        ? undefined
        : 'These runs have different data, so their scores are not directly comparable.',
    )}
  />
{/if}
{#if runs.length > 1}
  <Table
    table={{
      title: 'Settings that differ',
      header: ['Setting', ...runs.map(({ experiment }) => experiment.name)],
      rows: settings,
      note: settings.length > 0 ? undefined : 'None.',
    }}
  />
{/if}
