// Turns a table's records into rows.
import { FUNCTION_CHARACTERS } from '../../python/limits';
import type { Parse } from '../../python/parser';
import { readRowCode } from '../../python/rowCode';
import { languageNamed, readCommentedCode, withoutCommentMarks, type Language } from '../languages';
import { broken, type Item, type SplitName } from '../rows';
import { columnFault, matchColumns, textOf, type ColumnMap, type Role } from './columns';
import type { Entry, Fields, FieldsEntry } from './records';
import { splitNamed, strictest } from './splitNames';

/** The rows whose content decides what the columns mean. */
export const SAMPLE_ROWS = 50;

export interface TableFile {
  path: string;
  /** The split that its name marks. */
  split?: SplitName;
  /** Of the rows that neither a column nor their path gives one. */
  language?: Language;
}

function holdsQuoted(code: string, docstring: string): boolean {
  const [opening] = docstring.split('\n', 1);
  return code
    .split(/"""|'''/)
    .some((part, index) => index % 2 === 1 && part.trimStart().startsWith(opening));
}

function rowOf(
  parse: Parse,
  entry: FieldsEntry,
  columns: ColumnMap,
  { path: file, split: ofFile, language: usual = 'python' }: TableFile,
): Item {
  const { fields, line, group = '' } = entry;
  const cell = (role: Role) => (columns[role] === undefined ? '' : textOf(fields[columns[role]]));
  const origin = { project: cell('project').trim(), path: cell('path').trim() || file };
  const split = strictest(splitNamed(cell('split')), splitNamed(group), ofFile);
  for (const role of columns.before ? (['before', 'after'] as const) : (['code'] as const)) {
    if (!cell(role).trim()) return broken(file, `the "${columns[role]}" field holds no text`, line);
    if (cell(role).length > FUNCTION_CHARACTERS) {
      return broken(
        file,
        `the function is over the limit of ${FUNCTION_CHARACTERS} characters`,
        line,
      );
    }
  }
  if (columns.start)
    return {
      kind: 'state',
      ...origin,
      start: cell('start'),
      code: cell('code'),
      end: cell('end'),
      split,
    };

  const summary = cell('summary') || undefined;
  const told = { name: cell('name').trim(), docstring: cell('docstring').trim() };
  const language =
    languageNamed(cell('language')) ??
    languageNamed(/\.(\w+)$/.exec(origin.path)?.[1] ?? '') ??
    usual;
  const isPython = language === 'python';
  const read = (code: string, docstring: string) =>
    isPython ? readRowCode(parse, code, { ...told, docstring }) : readCommentedCode(code);
  if (!isPython) told.docstring = withoutCommentMarks(told.docstring);
  if (columns.before) {
    const [before, after] = [cell('before'), cell('after')].map((code) => read(code, ''));
    return {
      kind: 'revision',
      ...origin,
      name: told.name || after.name,
      commit: cell('commit'),
      before: before.code,
      after: after.code,
      split,
    };
  }
  const found = read(cell('code'), told.docstring || (summary ?? ''));
  const docstring = told.docstring || (found.docstring ?? summary ?? null);
  if (docstring && found.docstring === null && holdsQuoted(found.code, docstring))
    return broken(file, 'the docstring could not be removed from the code', line);
  return {
    kind: 'function',
    ...origin,
    name: told.name || found.name,
    line: Number(cell('line')) || line,
    code: found.code,
    docstring,
    summary,
    split,
    ...(!isPython && { language }),
  };
}

export interface Reading {
  columns: ColumnMap;
  fault?: string;
}

/** Reads one file's entries. Rows of JSON need not all have the same keys. */
export class TableReader {
  private readonly readings = new Map<string, Reading>();
  private readonly sample: Fields[];

  constructor(
    private readonly parse: Parse,
    private readonly file: TableFile,
    private readonly chosen: ColumnMap,
    opening: readonly Entry[],
  ) {
    this.sample = opening
      .slice(0, SAMPLE_ROWS)
      .flatMap((entry) => ('fault' in entry ? [] : [entry.fields]));
  }

  readingOf(entry: Entry): Reading {
    if ('fault' in entry) return { columns: {}, fault: entry.fault };
    const names = Object.keys(entry.fields);
    const key = names.join('\n');
    let reading = this.readings.get(key);
    if (!reading) {
      const alike = this.sample.filter((fields) => Object.keys(fields).join('\n') === key);
      const columns = matchColumns(names, this.chosen, [entry.fields, ...alike]);
      reading = { columns, fault: columnFault(names, this.chosen, columns) };
      this.readings.set(key, reading);
    }
    return reading;
  }

  read(entry: Entry): Item {
    const { columns, fault = '' } = this.readingOf(entry);
    return 'fault' in entry || fault
      ? broken(this.file.path, fault, entry.line)
      : rowOf(this.parse, entry, columns, this.file);
  }
}
