<script lang="ts">
  import { TABLE_FORMATS } from '../../training/report/formats';
  import type { TextTable } from '../../training/report/tables';
  import { download } from '../files';

  /** `name` is of the files, without an extension. */
  const { name, tables }: { name: string; tables: TextTable[] } = $props();
  const FORMATS = [
    { label: 'Markdown', extension: 'md', write: TABLE_FORMATS.markdown },
    { label: 'CSV', extension: 'csv', write: TABLE_FORMATS.csv },
    { label: 'LaTeX', extension: 'tex', write: TABLE_FORMATS.latex },
  ];
</script>

{#each FORMATS as { label, extension, write } (label)}
  <button class="small" onclick={() => download(`${name}.${extension}`, write(tables))}>
    {label}
  </button>
{/each}
