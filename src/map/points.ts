// Chooses the functions that a map shows, and the pairs among them that belong together.
import { jaccard, shinglesOf } from '../data/duplicates';
import { byTfIdf, positiveFinder } from '../data/mining';
import type { Row } from '../data/rows';
import { firstParagraph } from '../data/text';
import { Random } from '../engine/random';

export interface MapPoint {
  name: string;
  project: string;
  path: string;
  code: string;
  summary: string;
}

/** Indices of points. For a revision, the anchor is the old version and the positive the new. */
export interface Triplet {
  anchor: number;
  positive: number;
  negative: number;
  /** For a revision: the share of runs of three tokens that the edit changed. */
  editSize?: number;
}

const MOST_TRIPLETS = 2000;

export function choosePoints(
  rows: readonly Row[],
  count: number,
): { points: MapPoint[]; triplets: Triplet[] } {
  const random = new Random('map');
  const shuffled = random.shuffled(rows);
  const revisions = shuffled.filter((row) => row.kind === 'revision').slice(0, count / 2);
  const functions = shuffled
    .filter((row) => row.kind === 'function')
    .map(({ name, project, path, code, docstring }) => ({
      name,
      project,
      path,
      code,
      summary: firstParagraph(docstring ?? ''),
    }));
  const points: MapPoint[] =
    revisions.length > 0
      ? revisions.flatMap(({ name, project, path, commit, before, after }) =>
          Object.entries({ Before: before, After: after }).map(([when, code]) => ({
            name,
            project,
            path,
            code,
            summary: `${when} ${commit.slice(0, 10)}`,
          })),
        )
      : functions.sort((a, b) => Number(!a.summary) - Number(!b.summary)).slice(0, count);
  if (points.length < 4) throw new Error('A map needs at least 4 functions.');

  function negativeOf(...taken: number[]): number {
    const row = random.below(points.length);
    return taken.includes(row) ? negativeOf(...taken) : row;
  }
  const tripletOf = (anchor: number, positive: number) => ({
    anchor,
    positive,
    negative: negativeOf(anchor, positive),
  });
  if (revisions.length > 0) {
    return {
      points,
      triplets: revisions.map(({ before, after }, at) => ({
        ...tripletOf(2 * at, 2 * at + 1),
        editSize: 1 - jaccard(shinglesOf(before), shinglesOf(after)),
      })),
    };
  }
  const positiveOf = positiveFinder(points, byTfIdf(points));
  const triplets = points.slice(0, MOST_TRIPLETS).flatMap((_, anchor) => {
    const positive = positiveOf(anchor);
    return positive === undefined ? [] : [tripletOf(anchor, positive)];
  });
  return { points, triplets };
}
