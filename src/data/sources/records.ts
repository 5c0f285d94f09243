// Reads JSON Lines, JSON, CSV and TSV as records with line numbers, whatever their columns mean.
import Papa from 'papaparse';
import { messageOf } from '../../errors';
import {
  chunksOf,
  collect,
  decodeText,
  fromBytes,
  linesOf,
  type Bytes,
  type Chunks,
} from './bytes';
import { isFields, rowsOfJson } from './jsonShapes';
import { LIMITS } from './limits';

export type Fields = Record<string, unknown>;
export interface FieldsEntry {
  /** The row's number, in a format that has no lines. */
  line: number;
  fields: Fields;
  /** The key of the list that it stands in. */
  group?: string;
}
export type Entry = FieldsEntry | { line: number; fault: string };

const entryOf = (value: unknown, line: number, group?: string): Entry =>
  isFields(value)
    ? { line, fields: value, group }
    : { line, fault: 'the row is not a JSON object' };

export function parseJsonLine(bytes: Bytes, line: number): Entry[] {
  try {
    const text = decodeText(bytes).trim();
    return text ? [entryOf(JSON.parse(text), line)] : [];
  } catch (error) {
    return [
      {
        line,
        fault: error instanceof SyntaxError ? 'the line is not valid JSON' : messageOf(error),
      },
    ];
  }
}

export async function* readJsonLines(chunks: Chunks): AsyncGenerator<Entry[]> {
  let line = 0;
  for await (const lines of linesOf(chunks))
    yield lines.flatMap((bytes) => parseJsonLine(bytes, ++line));
}

/** A table in any of JSON's shapes, or JSON Lines under the wrong name. */
export async function* readJson(
  chunks: Chunks,
  isHeader: (names: string[]) => boolean,
): AsyncGenerator<Entry[]> {
  const bytes = await collect(chunks, LIMITS.wholeFileBytes);
  const text = decodeText(bytes);
  if (/^\s*\{.*\}[ \t]*[\r\n]\s*\{/.test(text.slice(0, LIMITS.lineBytes))) {
    yield* readJsonLines(chunksOf(fromBytes(bytes)));
    return;
  }
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (cause) {
    throw new Error(`the file is not valid JSON (${messageOf(cause)})`, { cause });
  }
  yield rowsOfJson(document, isHeader).map(({ row, group }, index) =>
    entryOf(row, index + 1, group),
  );
}

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down the header may lie, under a title or notes. */
const HEADER_LINES = 20;

/** The header is the first line that `isHeader` accepts, cut at any of the usual delimiters. */
export async function* readDelimited(
  chunks: Chunks,
  isHeader: (names: string[]) => boolean,
): AsyncGenerator<Entry[]> {
  const text = decodeText(await collect(chunks, LIMITS.wholeFileBytes)).replace(/\r\n?/g, '\n');
  const top = text.split('\n', HEADER_LINES);
  const candidates = top.flatMap((line, index) =>
    DELIMITERS.map((delimiter) => ({
      index,
      delimiter,
      names: Papa.parse<string[]>(line, { delimiter }).data.at(0) ?? [],
    })),
  );
  const widest = candidates.toSorted(
    (a, b) => a.index - b.index || b.names.length - a.names.length,
  );
  const header =
    widest.find(({ names }) => isHeader(names)) ?? widest.find(({ names }) => names.length > 0);
  if (!header) return;
  const { index, delimiter, names } = header;

  const entries: Entry[] = [];
  let next = index + 2;
  Papa.parse<string[]>(text.slice(top.slice(0, index + 1).join('\n').length + 1), {
    delimiter,
    newline: '\n',
    step({ data: cells, errors }) {
      const line = next;
      next += cells.join('').split('\n').length;
      if (cells.every((cell) => cell.trim() === '')) return;
      if (errors.length > 0)
        entries.push({
          line,
          fault: `a quoted field is not closed properly; lines ${line} to ${next - 1} are lost`,
        });
      else if (
        cells.length < names.findLastIndex(Boolean) + 1 ||
        cells.slice(names.length).some(Boolean)
      ) {
        entries.push({
          line,
          fault: `the row has ${cells.length} fields where the header has ${names.length}`,
        });
      } else
        entries.push({
          line,
          fields: Object.fromEntries(names.map((name, column) => [name, cells[column]])),
        });
    },
  });
  yield entries;
}
