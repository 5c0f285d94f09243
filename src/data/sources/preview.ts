// The opening rows of a table and the role that each column would get, to show before it is imported.
import { matchColumns, possibleColumns, textOf, type ColumnMap } from './columns';
import { findKind, PYTHON, TABLE } from './kinds';
import { readEntries } from './table';
import { SAMPLE_ROWS } from './tableRows';
import type { TreeNode } from './tree';

export interface TablePreview {
  path: string;
  columns: { name: string; cells: string[] }[];
  roles: ColumnMap;
}

const SHOWN_ROWS = 3;
const SHOWN_CHARACTERS = 200;

/** Of the first table that an import would read. Undefined if it would read none. */
export async function previewTable(nodes: readonly TreeNode[]): Promise<TablePreview | undefined> {
  for (const node of nodes) {
    for await (const found of findKind(node, [PYTHON, TABLE])) {
      if (!('file' in found)) continue;
      const { path, file } = found;
      if (!TABLE.test(path)) break;
      const columns = {
        isHeader: (names: string[]) => possibleColumns(names, {}).length > 0,
        choose: (names: string[]) => names,
      };
      const sample = [];
      for await (const entries of readEntries(await file.open(), path, columns)) {
        for (const entry of entries.slice(0, SAMPLE_ROWS))
          if ('fields' in entry) sample.push(entry.fields);
        if (sample.length >= SAMPLE_ROWS) break;
      }
      if (sample.length === 0) return undefined;
      const names = [...new Set(sample.flatMap(Object.keys))];
      const roles = matchColumns(names, {}, sample.slice(0, SAMPLE_ROWS));
      const shown = sample.slice(0, SHOWN_ROWS);
      return {
        path,
        // Those that have a role come first.
        columns: [...new Set([...Object.values(roles), ...names])].map((name) => ({
          name,
          cells: shown.map((fields) => textOf(fields[name]).slice(0, SHOWN_CHARACTERS)),
        })),
        roles,
      };
    }
  }
  return undefined;
}
