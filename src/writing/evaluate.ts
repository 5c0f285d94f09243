// Scores a model on the documented functions of a data set, beside what their names alone would give.
import { fingerprint } from '../data/duplicates';
import { pairsOf, type Dropped, type Pair, type Target } from '../data/pairs';
import type { Row } from '../data/rows';
import { plainSummary } from '../data/text';
import type { Decoding } from '../decoding/settings';
import { nameBaseline } from '../metrics/baselines';
import { drawFigures, intervals } from '../metrics/bootstrap';
import { mean, scoreRows, summarize, type ScoredRow } from '../metrics/scores';
import { openFingerprints } from '../model/files/folder';
import { placeKey } from '../python/places';
import { RESERVED_NAMES } from '../training/experiment/resolve';
import type { Intervals, SystemReport } from '../training/report/report';
import type { Draft } from './drafting';
import { countWithheld } from './withheld';
import type { Writer } from './writer';

export interface EvaluationOptions {
  decoding: Partial<Decoding>;
  /** The most functions to score. */
  sample?: number;
  summaryOnly?: boolean;
}

export interface Scores extends Omit<SystemReport, 'name'> {
  baselines: (SystemReport & { lead: Intervals })[];
}

/** A fifth of the functions, by confidence. */
export interface ConfidenceBand {
  from: number;
  to: number;
  n: number;
  rougeL: number;
}

export interface Evaluation extends Scores {
  /** Of each parameter that its docstring describes, if the model writes sections. */
  parameters?: Scores;
  calibration: ConfidenceBand[];
  /** How many summaries would not be offered, by reason. They are scored all the same. */
  withheld: Dropped;
  target: Target;
  decoding: Decoding;
  /** How many of the functions the model was trained on. Null if it does not say. */
  overlap: number | null;
  dropped: Dropped;
}

export interface EvaluatedRow extends Omit<Draft, 'text'> {
  path: string;
  name: string;
  reference: string;
  prediction: string;
}

const BANDS = 5;
const PARAMETER_BASELINE = 'parameter-name';

function beside(ours: ScoredRow[], name: string, baseline: ScoredRow[]): Scores {
  const ourDraws = drawFigures([ours]);
  const draws = drawFigures([baseline]);
  return {
    metrics: summarize(ours),
    intervals: intervals(ourDraws),
    baselines: [
      {
        name,
        metrics: summarize(baseline),
        intervals: intervals(draws),
        lead: intervals(ourDraws, draws),
      },
    ],
  };
}

function calibrationOf(drafts: readonly Draft[], rows: readonly ScoredRow[]): ConfidenceBand[] {
  const ranked = drafts
    .map(({ confidence }, at) => ({ confidence, rougeL: rows[at].rougeL }))
    .sort((a, b) => a.confidence - b.confidence);
  const edge = (band: number) => Math.floor((band * ranked.length) / BANDS);
  return Array.from({ length: BANDS }, (_, band) => ranked.slice(edge(band), edge(band + 1)))
    .filter(({ length }) => length > 0)
    .map((band) => ({
      from: band[0].confidence,
      to: band[band.length - 1].confidence,
      n: band.length,
      rougeL: mean(band.map(({ rougeL }) => rougeL)),
    }));
}

/** Those with the lowest fingerprints, in their order, so the choice depends on neither model nor paths. */
function sampleOf(pairs: Pair[], count = Infinity): Pair[] {
  if (pairs.length <= count) return pairs;
  const ranked = pairs
    .map((pair) => ({ pair, rank: fingerprint(pair.code) }))
    .sort((a, b) => a.rank - b.rank);
  const taken = new Set(ranked.slice(0, count).map(({ pair }) => pair));
  return pairs.filter((pair) => taken.has(pair));
}

function describedParameters({ prompter }: Writer, pair: Pair) {
  return prompter.placesOf(pair).flatMap((place) => {
    const key = placeKey(place);
    const reference = plainSummary(pair.descriptions?.[key] ?? '');
    return place.kind === 'parameter' && reference ? { key, name: place.name, reference } : [];
  });
}

export async function evaluate(
  writer: Writer,
  rows: readonly Row[],
  { decoding, sample, summaryOnly }: EvaluationOptions,
  onProgress: (done: number, total: number) => unknown,
  withExamples: (pairs: Pair[], pool: Pair[]) => Promise<Pair[]>,
): Promise<Evaluation & { rows: EvaluatedRow[] }> {
  const { target } = writer.preprocessing;
  const dropped: Dropped = {};
  const functions = rows.filter((row) => row.kind === 'function').filter(({ scope }) => !scope);
  const all = pairsOf(functions, target, dropped);
  const pairs = await withExamples(sampleOf(all, sample), all);
  if (pairs.length === 0) throw new Error('The data has no documented function to score against.');

  const described = pairs.map((pair) => (summaryOnly ? [] : describedParameters(writer, pair)));
  const extent = (index: number) => (described[index].length > 0 ? 'parameters' : 'summary');
  const drafts: Draft[] = [];
  for await (const batch of writer.writeAll(pairs, { decoding, extent })) {
    drafts.push(...batch.map(({ draft }) => draft));
    onProgress(drafts.length, pairs.length);
  }

  const score = (texts: string[], references: string[]) =>
    scoreRows(texts, references, (text) => writer.tokenizer.countTarget(text));
  const summaries = pairs.map(({ summary }) => summary);
  const ours = await score(
    drafts.map(({ text }) => text),
    summaries,
  );
  const parameters = described.flat();
  const references = parameters.map(({ reference }) => reference);
  const descriptions = described.flatMap((own, at) =>
    own.map(({ key }) => drafts[at].descriptions[key] ?? ''),
  );
  const seen = await openFingerprints(writer.files.folder, writer.files.base);
  return {
    ...beside(ours, RESERVED_NAMES.name, await score(pairs.map(nameBaseline), summaries)),
    parameters:
      parameters.length > 0
        ? beside(
            await score(descriptions, references),
            PARAMETER_BASELINE,
            await score(parameters.map(nameBaseline), references),
          )
        : undefined,
    calibration: calibrationOf(drafts, ours),
    withheld: countWithheld(drafts),
    target,
    decoding: { ...writer.decoding, ...decoding },
    overlap: seen ? pairs.filter(({ code }) => seen.has(fingerprint(code))).length : null,
    dropped,
    rows: pairs.map(({ path, name, summary }, at) => {
      const { text, ...rest } = drafts[at];
      return { path, name, reference: summary, prediction: text, ...rest };
    }),
  };
}
