// What reading a source gives: rows of three kinds, and word of whatever was left out.
import type { PythonFunction } from '../python/functions';

export interface Origin {
  /** Empty when the source does not say. */
  project: string;
  path: string;
}

export type SplitName = 'train' | 'validation' | 'test';

export interface FunctionRow extends PythonFunction, Origin {
  kind: 'function';
  /** A data set's own first paragraph, such as CodeXGLUE's `docstring_tokens`. */
  summary?: string;
  split?: SplitName;
}

/** Variables before and after one statement runs. */
export interface StateChange extends Origin {
  kind: 'state';
  start: string;
  code: string;
  end: string;
}

/** A function before and after a commit. */
export interface Revision extends Origin {
  kind: 'revision';
  name: string;
  commit: string;
  before: string;
  after: string;
}

export type Row = FunctionRow | StateChange | Revision;

export interface Problem {
  /** `skipped` is by rule, as a virtual environment is; `broken` could not be read. */
  kind: 'skipped' | 'broken';
  path: string;
  line?: number;
  reason: string;
}

export type Item = Row | Problem;

export const isProblem = (item: Item): item is Problem =>
  item.kind === 'skipped' || item.kind === 'broken';

export const broken = (path: string, reason: string, line?: number): Problem => ({
  kind: 'broken',
  path,
  line,
  reason,
});

export function describeProblem({ path, line, reason }: Problem): string {
  return `${path}${line === undefined ? '' : `:${line}`}: ${reason}`;
}

/** The shape in which rows are printed and exported. The lab reads it back. */
export function rowToJson(row: Row): Record<string, unknown> {
  const { path } = row;
  if (row.kind === 'state') return { start: row.start, code: row.code, end: row.end };
  if (row.kind === 'revision')
    return { path, func_name: row.name, commit: row.commit, before: row.before, after: row.after };
  return { path, func_name: row.name, line: row.line, code: row.code, docstring: row.docstring };
}
