<script lang="ts">
  import { reportLatex, reportMarkdown, resultsCsv } from '../../training/report/formats';
  import type { Report } from '../../training/report/report';
  import {
    departuresTable,
    figureTables,
    provenanceTable,
    replayCommand,
    THESIS_TABLE,
  } from '../../training/report/tables';
  import { download } from '../files';
  import Table from '../parts/Table.svelte';

  const { report }: { report: Report } = $props();
  const FORMATS: [string, string, (report: Report) => string][] = [
    ['Markdown', 'md', reportMarkdown],
    ['CSV', 'csv', resultsCsv],
    ['LaTeX', 'tex', reportLatex],
    ['JSON', 'json', (whole) => JSON.stringify(whole, null, 2)],
  ];
  const [results, ...rest] = $derived(figureTables(report));
</script>

<Table table={results}>
  {#each FORMATS as [name, extension, write] (name)}
    <button class="small" onclick={() => download(`report.${extension}`, write(report))}>
      {name}
    </button>
  {/each}
</Table>
<Table table={THESIS_TABLE} />
<details>
  <summary>Paired differences, losses, encoders, and how to replay the run</summary>
  <div class="stack">
    {#each [...rest, departuresTable(report), provenanceTable(report)].filter(({ rows }) => rows.length > 0) as table (table.title)}<Table
        {table}
      />{/each}
    <p>With the JSON export: <code>{replayCommand(report)}</code></p>
  </div>
</details>
