// Scores rows with every text metric, and sums rows up into a system's figures.
import { meteor } from './meteor';
import { splitAtSpaces } from './ngrams';
import { rougeL } from './rougeL';
import { bleuCounts, sacreBleu } from './sacreBleu';
import { smoothedBleu } from './smoothedBleu';
import { loadSynonyms } from './synonyms';

export interface ScoredRow {
  prediction: string;
  rougeL: number;
  smoothedBleu: number;
  meteor: number;
  bertScore?: number;
  bleuCounts: number[];
  length: number;
}

export const ROW_METRICS = ['rougeL', 'smoothedBleu', 'meteor', 'bertScore'] as const;

export interface Metrics {
  n: number;
  rougeL: number;
  sacreBleu: number;
  smoothedBleu: number;
  meteor: number;
  bertScore?: number;
  meanLength: number;
  /** The share of outputs that differ, which falls when a model repeats a safe phrase. */
  distinct: number;
}

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** Length is in words unless `lengthOf` counts something else. */
export async function scoreRows(
  predictions: readonly string[],
  references: readonly string[],
  lengthOf = (text: string) => splitAtSpaces(text).length,
): Promise<ScoredRow[]> {
  const synonyms = await loadSynonyms();
  return predictions.map((prediction, index) => ({
    prediction,
    rougeL: rougeL(prediction, references[index]),
    smoothedBleu: smoothedBleu(prediction, references[index]),
    meteor: meteor(prediction, references[index], synonyms),
    bleuCounts: bleuCounts(prediction, references[index]),
    length: lengthOf(prediction),
  }));
}

export function summarize(rows: readonly ScoredRow[]): Metrics {
  const meanOf = (key: (typeof ROW_METRICS)[number] | 'length') =>
    mean(rows.map((row) => row[key] ?? NaN));
  return {
    n: rows.length,
    rougeL: meanOf('rougeL'),
    sacreBleu: sacreBleu(
      rows[0].bleuCounts.map((_, k) => rows.reduce((sum, row) => sum + row.bleuCounts[k], 0)),
    ),
    smoothedBleu: meanOf('smoothedBleu'),
    meteor: meanOf('meteor'),
    ...(rows[0].bertScore !== undefined && { bertScore: meanOf('bertScore') }),
    meanLength: meanOf('length'),
    distinct: new Set(rows.map(({ prediction }) => prediction)).size / rows.length,
  };
}
