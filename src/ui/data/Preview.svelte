<!-- A table's first rows, with the role of each column to be confirmed or changed. -->
<script lang="ts">
  import { ROLES, type ColumnMap, type Role } from '../../data/sources/columns';
  import type { TablePreview } from '../../data/sources/preview';
  import Scroll from '../parts/Scroll.svelte';

  let { preview, roles = $bindable() }: { preview: TablePreview; roles: ColumnMap } = $props();
  const roleOf = (column: string) => ROLES.find((role) => roles[role] === column) ?? '';

  function assign(column: string, role: Role | ''): void {
    const others = Object.entries(roles).filter(([, name]) => name !== column);
    roles = { ...Object.fromEntries(others), ...(role && { [role]: column }) };
  }
</script>

<Scroll label="Columns of {preview.path}" height="26rem">
  <table>
    <thead><tr><th>Column</th><th>Read as</th><th>Its first rows</th></tr></thead>
    <tbody>
      {#each preview.columns as { name, cells } (name)}
        <tr>
          <th scope="row">{name}</th>
          <td>
            <select
              aria-label="Role of {name}"
              bind:value={() => roleOf(name), (role) => assign(name, role)}
            >
              <option value="">not used</option>
              {#each ROLES as role (role)}<option>{role}</option>{/each}
            </select>
          </td>
          <td>
            {#each cells as cell, row (row)}<code>{cell}</code>{/each}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</Scroll>

<style>
  td:last-child {
    width: 70%;
    min-width: 12rem;
    max-width: 0;
  }
  select {
    max-width: none;
  }
  code {
    display: block;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
</style>
