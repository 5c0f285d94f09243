// What reading a source gives: rows of three kinds, and word of whatever was left out.
import type { PythonFunction, Subject } from '../python/functions';

export type SplitName = 'train' | 'validation' | 'test';

export interface Origin {
  /** Empty when the source does not say. */
  project: string;
  path: string;
  split?: SplitName;
}

export const isHeldOut = ({ split = 'train' }: Origin): boolean => split !== 'train';

/** Only a source that is read with its context has classes and modules among these. */
export interface FunctionRow extends PythonFunction, Subject, Origin {
  kind: 'function';
  /** A data set's own first paragraph, such as CodeXGLUE's `docstring_tokens`. */
  summary?: string;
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
  /** The first line of the commit's message, and its time in milliseconds. */
  about?: { message: string; time: number };
  before: string;
  after: string;
}

export type Row = FunctionRow | StateChange | Revision;

export interface Problem {
  /** `skipped` is by rule, as a virtual environment is; `broken` could not be read; a `note` says how a file was read. */
  kind: 'skipped' | 'broken' | 'note';
  path: string;
  line?: number;
  reason: string;
  /** Whether nothing of the file could be read, though a line is named. */
  whole?: boolean;
}

export type Item = Row | Problem;

export const isProblem = (item: Item): item is Problem => 'reason' in item;

/** Whether a whole file was lost, and not only a row or a function of it. */
export const isLostFile = ({ kind, line, whole }: Problem): boolean =>
  whole ?? (kind === 'broken' && line === undefined);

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
  const origin = { repo: row.project || undefined, path: row.path, split: row.split };
  if (row.kind === 'state') {
    // Without a project, its path is only that of the table that it came from.
    const path = row.project ? row.path : undefined;
    return { ...origin, path, start: row.start, code: row.code, end: row.end };
  }
  if (row.kind === 'revision')
    return {
      ...origin,
      func_name: row.name,
      commit: row.commit,
      before: row.before,
      after: row.after,
    };
  const { name, line, code, docstring, summary } = row;
  return {
    ...origin,
    language: row.language,
    func_name: name,
    line,
    code,
    docstring,
    docstring_tokens: summary?.split(' '),
  };
}
