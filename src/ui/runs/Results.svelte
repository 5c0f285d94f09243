<!-- A finished run: what it found, and everything else under tabs. -->
<script lang="ts">
  import { readLines } from '../../storage/files';
  import { messageOf } from '../../errors';
  import { mainDifferences } from '../../training/report/finding';
  import { reportLatex, reportMarkdown, resultsCsv } from '../../training/report/formats';
  import type { Report, TestRow } from '../../training/report/report';
  import {
    departuresTable,
    figureTables,
    provenanceTable,
    replayCommand,
    THESIS_TABLE,
    type TextTable,
  } from '../../training/report/tables';
  import type { Run } from '../../training/run';
  import { download } from '../files';
  import Table from '../parts/Table.svelte';
  import Tabs from '../parts/Tabs.svelte';
  import Curves from './Curves.svelte';
  import Exports from './Exports.svelte';
  import Finding from './Finding.svelte';
  import Progress from './Progress.svelte';
  import TestRows from './TestRows.svelte';
  import TryRun from './TryRun.svelte';

  const { run, report }: { run: Run; report: Report } = $props();
  const TABS = [
    'Scores',
    'More figures',
    'Curves',
    'Test rows',
    'Try it',
    'How it ran',
    'Export',
  ] as const;
  const FORMATS: [string, string, (report: Report) => string][] = [
    ['Markdown', 'md', reportMarkdown],
    ['CSV', 'csv', resultsCsv],
    ['LaTeX', 'tex', reportLatex],
    ['JSON', 'json', (whole) => JSON.stringify(whole, null, 2)],
  ];
  const { name } = $derived(run.experiment);
  const { results, ...rest } = $derived(figureTables(report));
  // A finished run's rows never change, and are read once.
  let reading: Promise<TestRow[]> | undefined;
  const readRows = () => (reading ??= readLines<TestRow>(run, 'rows'));
</script>

{#snippet tables(all: TextTable[])}
  {#each all.filter(({ rows }) => rows.length > 0) as table (table.title)}<Table {table} />{/each}
{/snippet}

<Finding subject={name} differences={mainDifferences(report)} testRows={report.data.test} />
<Tabs label="Results" names={TABS}>
  {#snippet children(tab)}
    {#if tab === 'Scores'}
      <Table table={results}>
        {#each FORMATS as [label, extension, write] (label)}
          <button
            class="small"
            onclick={() => download(`${name} report.${extension}`, write(report))}
          >
            {label}
          </button>
        {/each}
      </Table>
    {:else if tab === 'More figures'}
      {@render tables([...Object.values(rest), THESIS_TABLE])}
    {:else if tab === 'Curves'}
      <Curves runs={[run]} />
    {:else if tab === 'Test rows'}
      {#await readRows() then rows}
        <TestRows {rows} subject={name} />
      {:catch error}
        <p class="error" role="alert">{messageOf(error)}</p>
      {/await}
    {:else if tab === 'Try it'}
      <TryRun {run} />
    {:else if tab === 'How it ran'}
      <Progress {run} />
      {@render tables([provenanceTable(report), departuresTable(report)])}
      <p>
        To replay it, export its JSON as report.json, and run <code>{replayCommand(report)}</code>
      </p>
    {:else}
      <Exports {run} />
    {/if}
  {/snippet}
</Tabs>
