// Finds the rows in a JSON document, in the shapes that people and pandas save a table in.
import type { Fields } from './records';

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const isList = (value: unknown): value is unknown[] => Array.isArray(value);

/** `{"code": [...], ...}`, or `{"code": {"0": ...}, ...}`. One row of tokens has lists too. */
function isByColumns(document: Fields): boolean {
  const values = Object.values(document);
  if (values.every(isFields)) return true;
  return (
    values.every((value) => isList(value) && value.length === (values[0] as unknown[]).length) &&
    Object.entries(document).some(
      ([name, list]) => !/tokens$/i.test(name) || isList((list as unknown[])[0]),
    )
  );
}

function transposed(document: Fields): Fields[] {
  const columns = Object.entries(document as Record<string, Fields>);
  const keys = new Set(columns.flatMap(([, cells]) => Object.keys(cells)));
  return Array.from(keys, (key) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[key]])),
  );
}

/** `group` is the key of the list that a row stands in, which may name a split. */
export function rowsOfJson(
  document: unknown,
  isHeader: (names: string[]) => boolean,
  group?: string,
): { row: unknown; group?: string }[] {
  const grouped = (rows: unknown[]) => rows.map((row) => ({ row, group }));
  if (!isFields(document)) return grouped(isList(document) ? document : [document]);
  if (isHeader(Object.keys(document)))
    return grouped(isByColumns(document) ? transposed(document) : [document]);
  const { columns, data } = document;
  if (isList(columns) && isList(data) && data.every(isList))
    return grouped(
      data.map((cells) => Object.fromEntries(columns.map((name, at) => [String(name), cells[at]]))),
    );
  const entries = Object.entries(document);
  const isTable = (value: unknown) => isFields(value) && isHeader(Object.keys(value));
  if (
    entries.some(([, value]) => isTable(value) && !isByColumns(value as Fields)) &&
    entries.every(([, value]) => isFields(value))
  )
    return grouped(Object.values(document));
  const parts = entries.filter(([, value]) =>
    isList(value) ? isFields(value[0]) : isTable(value),
  );
  return parts.length > 0
    ? parts.flatMap(([key, value]) => rowsOfJson(value, isHeader, key))
    : grouped([document]);
}
