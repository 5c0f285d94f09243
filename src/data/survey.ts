// A data set as its screen shows it: rows to search, what a model reads of each, and their lengths.
import { diffArrays } from 'diff';
import { Random } from '../engine/random';
import type { Subject } from '../python/functions';
import { pairOf, pairsOf, type Dropped, type Target } from './pairs';
import type { Revision, Row } from './rows';
import { plainSummary } from './text';
import type { Lengths, Tokenizer } from './tokenizer/tokenizer';

export interface ShownRow {
  title: string;
  place: string;
  code: string;
  /** A docstring, or the state or function after a change. */
  other: string;
  /** The tokens that the model reads, and then those that are cut off. */
  read: string[];
  unread: number;
  summary?: string;
  plain?: string;
  dropped?: string;
  /** Of a revision. */
  change?: Pick<Revision, 'commit' | 'about'> & {
    lines: { sign: '+' | '-' | ' '; text: string }[];
  };
}

const SAMPLE_ROWS = 4000;
export const PAGE_ROWS = 20;

function sidesOf(row: Row): [string, string] {
  if (row.kind === 'function') return [row.code, row.docstring ?? row.summary ?? ''];
  return row.kind === 'state' ? [`${row.start}\n${row.code}`, row.end] : [row.before, row.after];
}

function changeOf({ commit, about, before, after }: Revision): ShownRow['change'] {
  const lines = diffArrays(before.split('\n'), after.split('\n')).flatMap(
    ({ added, removed, value }) => {
      const sign = added ? ('+' as const) : removed ? ('-' as const) : (' ' as const);
      return value.map((text) => ({ sign, text }));
    },
  );
  return { commit, about, lines };
}

export class Survey {
  constructor(
    private readonly rows: readonly Row[],
    private readonly tokenizer: Tokenizer,
    private readonly preprocessing: Lengths & { target: Target },
    /** What the model is shown of a function. */
    private readonly textOf: (subject: Subject) => string,
  ) {}

  /** Lengths are of a seeded sample. */
  describe() {
    const { rows, tokenizer, preprocessing } = this;
    const dropped: Dropped = {};
    const pairs = pairsOf(
      rows.filter((row) => row.kind === 'function'),
      preprocessing.target,
      dropped,
    );
    const sample = <Item>(items: readonly Item[]) =>
      new Random('survey').shuffled(items).slice(0, SAMPLE_ROWS);
    const codes = sample(
      pairs.length > 0 ? pairs.map(({ code }) => code) : rows.map((row) => sidesOf(row)[0]),
    );
    return {
      ...preprocessing,
      pairs: pairs.length,
      states: rows.filter(({ kind }) => kind === 'state').length,
      revisions: rows.filter(({ kind }) => kind === 'revision').length,
      projects: new Set(rows.map(({ project }) => project)).size,
      dropped,
      sourceLengths: codes.map((code) => tokenizer.encodeSource(code).length),
      targetLengths: sample(pairs).map(({ summary }) => tokenizer.encodeTarget(summary).length),
    };
  }

  search(query: string, page: number): { total: number; rows: ShownRow[] } {
    const wanted = query.trim().toLowerCase();
    const found = this.rows.filter(
      (row) =>
        !wanted ||
        [
          row.path,
          'name' in row ? row.name : '',
          row.kind === 'revision' ? `${row.commit} ${row.about?.message ?? ''}` : '',
          ...sidesOf(row),
        ].some((text) => text.toLowerCase().includes(wanted)),
    );
    return {
      total: found.length,
      rows: found.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS).map((row) => this.show(row)),
    };
  }

  private show(row: Row): ShownRow {
    const { tokenizer, preprocessing } = this;
    const [code, other] = sidesOf(row);
    const { read, unread } = tokenizer.describeSource(
      row.kind === 'function' ? this.textOf(row) : code,
      preprocessing.sourceTokens,
    );
    const pair = row.kind === 'function' ? pairOf(row, preprocessing.target) : undefined;
    return {
      title: row.kind === 'state' ? row.code : row.name,
      place: row.kind === 'function' ? `${row.path}:${row.line}` : row.path,
      code,
      other,
      read,
      unread,
      change: row.kind === 'revision' ? changeOf(row) : undefined,
      ...(typeof pair === 'string'
        ? { dropped: pair }
        : pair && { summary: pair.summary, plain: plainSummary(pair.summary) }),
    };
  }
}
