// Works out what a table's columns mean. Their names propose, and their content decides.
import { z } from 'zod';
import type { Fields } from './records';

/** The usual names of each role, best first, without case, spaces or punctuation. */
const NAMES = {
  code: 'code originalstring funccodestring wholefuncstring function sourcecode source snippet body input codetokens',
  docstring:
    'docstring funcdocumentationstring doc documentation summary description comment target output nl',
  summary: 'docstringtokens funcdocumentationtokens',
  name: 'funcname functionname name function',
  path: 'path funcpathinrepository filepath file filename',
  project: 'repo repositoryname repository reponame project',
  start: 'start',
  end: 'end',
  line: 'line lineno startline start',
  split: 'partition split splitname set subset',
  before: 'before old oldcode codebefore oldcontents',
  after: 'after new newcode codeafter newcontents',
  commit: 'commit sha',
  language: 'language lang programminglanguage',
};

export type Role = keyof typeof NAMES;
export const ROLES = Object.keys(NAMES) as [Role, ...Role[]];
export const columnMapSchema = z.partialRecord(z.enum(ROLES), z.string());
/** Which column plays each role. An empty name says that none does. */
export type ColumnMap = z.infer<typeof columnMapSchema>;

export const plainName = (name: string): string =>
  name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(' ');
  return ['string', 'number', 'bigint'].includes(typeof value)
    ? String(value).replace(/\r\n?/g, '\n')
    : '';
}

const DEFINITION = /^\s*(async +)?def +\S+ *[([]/m;

/** 2 for a function, 1 for other code, and 0 for a name, an address, a number or prose. */
function likenessToCode(text: string): number {
  if (DEFINITION.test(text)) return 2;
  const isStatement =
    /=|\w ?[([]|^\s*(class|def|import|from|return|yield|raise|assert|del|pass|lambda|print)\b/m;
  return Number(isStatement.test(text) && !/^\w+:\/\/\S+$/.test(text));
}

const likenessToProse = (text: string) =>
  Number(/\p{L}/u.test(text) && text.search(DEFINITION) !== 0);
const likenessToState = (text: string) => Number(text.includes('='));

/** How well a value suits a role. Any value suits the others. */
const FITS: Partial<Record<Role, (text: string) => number>> = {
  code: likenessToCode,
  before: likenessToCode,
  after: likenessToCode,
  docstring: likenessToProse,
  start: likenessToState,
  end: likenessToState,
};

/** The first candidate that suits the role nearly as well as the best. An empty column is a last resort. */
function bestFor(role: Role, candidates: string[], sample: readonly Fields[]): string | undefined {
  const scores = candidates.map((name) => {
    const texts = sample.map((fields) => textOf(fields[name]).trim()).filter(Boolean);
    const total = texts.reduce((sum, text) => sum + (FITS[role]?.(text) ?? 1), 0);
    return texts.length > 0 ? total / texts.length : Number.EPSILON;
  });
  return candidates.find((_, at) => scores[at] > 0.6 * Math.max(...scores));
}

function proposedFor(role: Role, names: readonly string[], chosen: ColumnMap): string[] {
  const taken = Object.values(chosen).map(plainName);
  if (chosen[role] === '') return [];
  const wanted = chosen[role]
    ? [plainName(chosen[role])]
    : NAMES[role].split(' ').filter((name) => !taken.includes(name));
  return wanted.flatMap((plain) => names.filter((name) => plainName(name) === plain));
}

/** The columns that may turn out to play a role. */
export const possibleColumns = (names: readonly string[], chosen: ColumnMap): string[] => [
  ...new Set(ROLES.flatMap((role) => proposedFor(role, names, chosen))),
];

/** With no `sample` of rows, the names decide alone. */
export function matchColumns(
  names: readonly string[],
  chosen: ColumnMap,
  sample: readonly Fields[] = [],
): ColumnMap {
  const matched: ColumnMap = {};
  for (const role of ROLES) {
    const free = proposedFor(role, names, chosen).filter(
      (name) => chosen[role] ?? !Object.values(matched).includes(name),
    );
    const found = chosen[role] ? free.at(0) : bestFor(role, free, sample);
    if (found) matched[role] = found;
  }
  // Either pair makes another kind of row, so it must have shown its content.
  const isFilled = (name?: string) =>
    name !== undefined && (sample.length === 0 || sample.some((fields) => textOf(fields[name])));
  const { before, after, start, end, ...rest } = matched;
  if (isFilled(before) && isFilled(after)) return { ...rest, before, after };
  return start && isFilled(end) && !rest.docstring ? { ...rest, start, end } : rest;
}

/** Why these columns cannot be read, if they cannot. */
export function columnFault(
  names: readonly string[],
  chosen: ColumnMap,
  matched = matchColumns(names, chosen),
): string | undefined {
  const missing = ROLES.find(
    (role) => chosen[role] && proposedFor(role, names, chosen).length === 0,
  );
  if (!missing && (matched.code ?? matched.before)) return undefined;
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

export const describeColumns = (columns: ColumnMap): string =>
  ROLES.flatMap((role) => (columns[role] ? `${role} from "${columns[role]}"` : [])).join(', ');
