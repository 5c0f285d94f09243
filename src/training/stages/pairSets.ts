// The pairs that each contrastive objective learns from. None gives away a held-out function.
import { leakDetector } from '../../data/corpus';
import { byTfIdf, positiveFinder } from '../../data/mining';
import type { Pair } from '../../data/pairs';
import { isHeldOut, isProblem, type Item } from '../../data/rows';
import { sourceName } from '../../data/source';

import type { EncoderSettings } from '../experiment/schema';
import type { PairSet } from '../objectives/contrastive';
import type { RunContext } from './context';
import { drawRows, pairIn } from './data';
import type { Stage } from './stage';

interface Found extends PairSet {
  note: string;
  /** The functions that the pairs are made of. */
  codes: string[];
}

/** Functions drawn for each triplet wanted, as only some have a positive. */
const POOL_PER_TRIPLET = 2;
const LEAST_POOL = 5000;
const percent = (part: number, whole: number) =>
  `${Math.round((100 * part) / Math.max(1, whole))}%`;

class PairFinder {
  private readonly leaks: ReturnType<typeof leakDetector>;

  constructor(
    private readonly context: RunContext,
    private readonly settings: EncoderSettings,
    private readonly stage: Stage,
  ) {
    this.leaks = leakDetector(context.corpus);
  }

  async 'similar-code'(): Promise<Found> {
    const pool = await this.functions(Math.max(LEAST_POOL, POOL_PER_TRIPLET * this.settings.pairs));
    const closeness = await this.closeness(pool);
    const positiveOf = positiveFinder(pool, closeness);
    const rows: Record<'anchor' | 'positive', number>[] = [];
    let tried = 0;
    for (; tried < pool.length && rows.length < this.settings.pairs; tried++) {
      const positive = positiveOf(tried);
      if (positive !== undefined) rows.push({ anchor: tried, positive });
      if (tried % 200 === 0) await this.stage.tick({ note: `${rows.length} positives found` });
    }
    const across = rows.filter(
      ({ anchor, positive }) => pool[anchor].project !== pool[positive].project,
    ).length;
    return {
      pairs: rows.map(({ anchor, positive }) =>
        this.encoded(pool[anchor].code, pool[positive].code),
      ),
      repels: (a, b, side) =>
        rows[b][side] !== rows[a].positive &&
        closeness.index.similarity(rows[a].anchor, rows[b][side]) < closeness.threshold,
      codes: rows.flatMap(({ anchor, positive }) => [pool[anchor].code, pool[positive].code]),
      note: `${percent(rows.length, tried)} of functions have a positive, ${percent(across, rows.length)} of those in another project`,
    };
  }

  async 'state-changes'(): Promise<Found> {
    const rows = await this.draw(this.settings.pairs, (item) =>
      item.kind === 'state' && !this.leaks(item) ? item : undefined,
    );
    return {
      pairs: rows.map(({ start, code, end }) => this.encoded(`${start}\n${code}`, end)),
      repels: (a, b, side) => side === 'positive' && rows[a].end !== rows[b].end,
      codes: rows.map(({ code }) => code),
      note: 'variables before and after one statement',
    };
  }

  async revisions(): Promise<Found> {
    const rows = await this.draw(this.settings.pairs, (item) =>
      item.kind === 'revision' && !this.leaks(item, item.before, item.after) ? item : undefined,
    );
    return {
      pairs: rows.map(({ before, after }) => this.encoded(before, after)),
      repels: (a, b) => rows[a].name !== rows[b].name || rows[a].path !== rows[b].path,
      codes: rows.flatMap(({ before, after }) => [before, after]),
      note: 'functions before and after a commit',
    };
  }

  async 'code-summary'(): Promise<Found> {
    const rows = await this.functions(this.settings.pairs);
    const { tokenizer } = this.context.base;
    const { sourceTokens, targetTokens } = this.context.experiment.data;
    return {
      pairs: rows.map(({ code, summary }) => ({
        anchor: tokenizer.encodeCode(code, sourceTokens),
        positive: tokenizer.targetAsSource(tokenizer.encodeTarget(summary, targetTokens)),
      })),
      repels: (a, b) => rows[a].summary !== rows[b].summary,
      codes: rows.map(({ code }) => code),
      note: 'functions and their summaries',
    };
  }

  private encoded(anchor: string, positive: string): PairSet['pairs'][number] {
    const encode = (code: string) =>
      this.context.base.tokenizer.encodeCode(code, this.context.experiment.data.sourceTokens);
    return { anchor: encode(anchor), positive: encode(positive) };
  }

  private draw<Kept>(count: number, keep: (item: Item) => Kept | undefined): Promise<Kept[]> {
    const { data } = this.context.experiment;
    return drawRows(this.settings.source ?? data.source, this.context.hub, this.stage, {
      count,
      seed: data.seed,
      language: data.language,
      keep: (item) => (isProblem(item) || isHeldOut(item) ? undefined : keep(item)),
    });
  }

  private async functions(count: number): Promise<Pair[]> {
    if (this.settings.source === null) return this.context.corpus.train.slice(0, count);
    return this.draw(count, (item) => {
      const { language } = this.context.experiment.data;
      const pair =
        item.kind === 'function' && pairIn(item, { language, target: 'first-paragraph' });
      return typeof pair === 'object' && !this.leaks(pair, pair.code) ? pair : undefined;
    });
  }

  private async closeness(pool: readonly Pair[]) {
    if (this.settings.positives === 'tf-idf') return byTfIdf(pool);
    const { bySentenceModel } = await import('../../data/sentenceModel');
    const show = (done: number) =>
      this.stage.tick({ note: `${done} of ${pool.length} summaries embedded` });
    return bySentenceModel(
      pool.map(({ summary }) => summary),
      this.context.hub.url,
      show,
    );
  }
}

function remedy(
  { experiment, corpus }: RunContext,
  { name, objective, source }: EncoderSettings,
): string {
  const path = `encoders.${name}.source`;
  if (objective === 'state-changes') return `Set ${path} to "starter" or "python-state-changes".`;
  if (objective === 'revisions') return `Set ${path} to a git repository's history.`;
  const wasSampled = source === null && corpus.train.length === experiment.data.train;
  if (wasSampled)
    return `It draws them from the training rows, so raise data.train from ${experiment.data.train}.`;
  return `Set ${path} to data with more documented functions, or remove the encoder.`;
}

export async function findPairs(
  context: RunContext,
  settings: EncoderSettings,
  stage: Stage,
): Promise<Omit<Found, 'note'>> {
  const { note, ...set } = await new PairFinder(context, settings, stage)[settings.objective]();
  if (set.pairs.length < 4) {
    const source = sourceName(settings.source ?? context.experiment.data.source);
    throw new Error(
      `The encoder "${settings.name}" found ${set.pairs.length} ${settings.objective} pairs in ${source}, and needs at least 4. ${remedy(context, settings)}`,
    );
  }
  await stage.tick({ note: `${set.pairs.length} pairs: ${note}` });
  return set;
}
