// Works out what a table's columns mean, and turns its records into rows.
import { z } from 'zod';
import { readSnippet } from '../../python/functions';
import type { Parse } from '../../python/parser';
import { broken, type Item, type SplitName } from '../rows';
import { LIMITS } from './limits';
import type { Entry, Fields } from './records';

/** The usual names of each role, best first, without case, spaces or punctuation. */
const NAMES = {
  code: 'code originalstring funccodestring wholefuncstring function sourcecode source snippet body input codetokens',
  docstring:
    'docstring funcdocumentationstring doc documentation summary description comment target output nl',
  summary: 'docstringtokens funcdocumentationtokens',
  name: 'funcname functionname name',
  path: 'path funcpathinrepository filepath file filename',
  project: 'repo repositoryname repository reponame project',
  line: 'line lineno',
  split: 'partition split splitname',
  start: 'start',
  end: 'end',
  before: 'before old oldcode codebefore oldcontents',
  after: 'after new newcode codeafter newcontents',
  commit: 'commit sha',
};

type Role = keyof typeof NAMES;
export const ROLES = Object.keys(NAMES) as [Role, ...Role[]];
export const columnMapSchema = z.partialRecord(z.enum(ROLES), z.string());
/** Which column plays each role. */
export type ColumnMap = z.infer<typeof columnMapSchema>;

export const plainName = (name: string): string =>
  name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function matchColumns(names: readonly string[], chosen: ColumnMap): ColumnMap {
  const byPlainName = new Map(names.map((name) => [plainName(name), name]));
  const taken = Object.values(chosen).map(plainName);
  const matched: ColumnMap = {};
  for (const role of ROLES) {
    const wanted = chosen[role]
      ? [plainName(chosen[role])]
      : NAMES[role].split(' ').filter((name) => !taken.includes(name));
    const found = wanted.map((name) => byPlainName.get(name)).find(Boolean);
    if (found) matched[role] = found;
  }
  return matched;
}

/** Why these columns cannot be read, if they cannot. */
export function columnFault(names: readonly string[], chosen: ColumnMap): string | undefined {
  const matched = matchColumns(names, chosen);
  const missing = ROLES.find((role) => chosen[role] && !matched[role]);
  if (!missing && (matched.code ?? (matched.before && matched.after))) return undefined;
  const among = `among ${
    names
      .slice(0, 12)
      .map((name) => JSON.stringify(name.slice(0, 30)))
      .join(', ') || 'none'
  }`;
  return missing
    ? `there is no column "${chosen[missing]}" ${among}`
    : `no column of code was recognised ${among}; say which it is`;
}

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(' ');
  return ['string', 'number', 'bigint'].includes(typeof value)
    ? String(value).replace(/\r\n?/g, '\n')
    : '';
}

const SPLITS: Partial<Record<string, SplitName>> = {
  train: 'train',
  valid: 'validation',
  validation: 'validation',
  val: 'validation',
  dev: 'validation',
  test: 'test',
};

function rowOf(parse: Parse, fields: Fields, columns: ColumnMap, file: string, line: number): Item {
  const cell = (role: Role) => (columns[role] === undefined ? '' : textOf(fields[columns[role]]));
  const origin = { project: cell('project').trim(), path: cell('path').trim() || file };
  const isRevision = columns.before && columns.after;
  for (const role of isRevision ? (['before', 'after'] as const) : (['code'] as const)) {
    if (!cell(role).trim()) return broken(file, `the "${columns[role]}" field holds no text`, line);
    if (cell(role).length > LIMITS.functionCharacters) {
      return broken(
        file,
        `the function is over the limit of ${LIMITS.functionCharacters} characters`,
        line,
      );
    }
  }
  if (isRevision) {
    const before = readSnippet(parse, cell('before'));
    const after = readSnippet(parse, cell('after'));
    const name = cell('name').trim() || after.name;
    return {
      kind: 'revision',
      ...origin,
      name,
      commit: cell('commit'),
      before: before.code,
      after: after.code,
    };
  }
  if (columns.start && columns.end && !columns.docstring) {
    return { kind: 'state', ...origin, start: cell('start'), code: cell('code'), end: cell('end') };
  }
  const found = readSnippet(parse, cell('code'));
  const docstring = cell('docstring').trim() || found.docstring;
  if (
    docstring &&
    found.docstring === null &&
    /("""|''')/.test(found.code) &&
    holdsQuoted(found.code, docstring)
  ) {
    return broken(file, 'the docstring could not be removed from the code', line);
  }
  return {
    kind: 'function',
    ...origin,
    name: cell('name').trim() || found.name,
    line: Number(cell('line')) || line,
    code: found.code,
    docstring,
    summary: cell('summary') || undefined,
    split: SPLITS[plainName(cell('split'))],
  };
}

function holdsQuoted(code: string, docstring: string): boolean {
  const [opening] = docstring.split('\n', 1);
  return code
    .split(/"""|'''/)
    .some((part, index) => index % 2 === 1 && part.trimStart().startsWith(opening));
}

/** Returns a converter for one file's entries. Rows of JSON need not all have the same keys. */
export function rowReader(parse: Parse, file: string, chosen: ColumnMap): (entry: Entry) => Item {
  let last: { key: string; columns: ColumnMap; fault?: string } | undefined;
  return (entry) => {
    if ('fault' in entry) return broken(file, entry.fault, entry.line);
    const names = Object.keys(entry.fields);
    const key = names.join('\n');
    if (last?.key !== key)
      last = { key, columns: matchColumns(names, chosen), fault: columnFault(names, chosen) };
    return last.fault
      ? broken(file, last.fault, entry.line)
      : rowOf(parse, entry.fields, last.columns, file, entry.line);
  };
}
