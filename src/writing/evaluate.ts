// Scores a model on every documented function of a data set, beside the function-name baseline.
import { fingerprint } from '../data/duplicates';
import { pairsOf, type Dropped, type Target } from '../data/pairs';
import type { Row } from '../data/rows';
import type { Decoding } from '../decoding/settings';
import { nameBaseline } from '../metrics/baselines';
import { drawFigures, intervals } from '../metrics/bootstrap';
import { scoreRows, summarize } from '../metrics/scores';
import { openFingerprints } from '../model/files/folder';
import { RESERVED_NAMES } from '../training/experiment/resolve';
import type { Intervals, SystemReport } from '../training/report/report';
import type { Writer } from './writer';

export interface Evaluation extends Omit<SystemReport, 'name'> {
  baselines: (SystemReport & { lead: Intervals })[];
  target: Target;
  decoding: Decoding;
  /** How many of the functions the model was trained on. Null if it does not say. */
  overlap: number | null;
  dropped: Dropped;
}

export async function evaluate(
  writer: Writer,
  rows: readonly Row[],
  changes: Partial<Decoding>,
  onProgress: (done: number, total: number) => unknown,
): Promise<Evaluation> {
  const { target } = writer.preprocessing;
  const decoding = { ...writer.decoding, ...changes };
  const dropped: Dropped = {};
  const pairs = pairsOf(
    rows.filter((row) => row.kind === 'function'),
    target,
    dropped,
  );
  if (pairs.length === 0) throw new Error('The data has no documented function to score against.');
  const predictions: string[] = [];
  for await (const batch of writer.writeAll(
    pairs.map(({ code }) => code),
    decoding,
  )) {
    onProgress(predictions.push(...batch.map(({ text }) => text)), pairs.length);
  }
  const score = (texts: string[]) =>
    scoreRows(
      texts,
      pairs.map(({ summary }) => summary),
      (text) => writer.tokenizer.countTarget(text),
    );
  const ours = await score(predictions);
  const names = await score(pairs.map(nameBaseline));
  const ourDraws = drawFigures([ours]);
  const nameDraws = drawFigures([names]);
  const seen = await openFingerprints(writer.files.folder, writer.files.base);
  return {
    metrics: summarize(ours),
    intervals: intervals(ourDraws),
    baselines: [
      {
        name: RESERVED_NAMES.name,
        metrics: summarize(names),
        intervals: intervals(nameDraws),
        lead: intervals(ourDraws, nameDraws),
      },
    ],
    target,
    decoding,
    overlap: seen ? pairs.filter(({ code }) => seen.has(fingerprint(code))).length : null,
    dropped,
  };
}
