<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { TextTable } from '../../training/report/tables';
  import Scroll from './Scroll.svelte';

  const { table, children }: { table: TextTable; children?: Snippet } = $props();
</script>

<section class="card">
  <div class="row apart">
    <h2>{table.title}</h2>
    <div class="row">{@render children?.()}</div>
  </div>
  <Scroll label={table.title}>
    <table aria-label={table.title}>
      <thead>
        <tr>
          {#each table.header as title, column (column)}<th
              class={{ figure: table.figures && column > 0 }}
            >
              {title}
            </th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each table.rows as [name, ...cells], row (row)}
          <tr>
            <th scope="row">{name}</th>
            {#each cells as cell, column (column)}
              {const [figure, interval] = $derived(table.figures ? cell.split(/ (?=\[)/) : [cell])}
              <td class={{ figure: table.figures }}>
                {figure}{#if interval}<small>{interval}</small>{/if}
              </td>
            {/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </Scroll>
  {#if table.note}<p class="quiet">{table.note}</p>{/if}
</section>

<style>
  small {
    display: block;
    color: var(--quiet);
  }
  td {
    overflow-wrap: anywhere;
  }
</style>
