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
  /** Of a function before or after a commit. */
  version?: 'old' | 'new';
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
      ? revisions.flatMap(({ name, project, path, commit, about, before, after }) =>
          (['old', 'new'] as const).map((version) => ({
            name,
            project,
            path,
            version,
            code: version === 'old' ? before : after,
            summary: `${version === 'old' ? 'Before' : 'After'} ${commit.slice(0, 10)}${about ? `: ${about.message}` : ''}`,
          })),
        )
      : functions.sort((a, b) => Number(!a.summary) - Number(!b.summary)).slice(0, count);
  if (points.length < 4) throw new Error('A map needs at least 4 functions.');

  /** Another version of the anchor is no negative. With no other function, there is no triplet. */
  function tripletOf(anchor: number, positive: number): Triplet[] {
    const isOther = (row: number) =>
      row !== anchor &&
      row !== positive &&
      (!points[row].version || points[row].name !== points[anchor].name);
    const start = random.below(points.length);
    for (let tried = 0; tried < points.length; tried++) {
      const negative = (start + tried) % points.length;
      if (isOther(negative)) return [{ anchor, positive, negative }];
    }
    return [];
  }
  if (revisions.length > 0) {
    return {
      points,
      triplets: revisions.flatMap(({ before, after }, at) =>
        tripletOf(2 * at, 2 * at + 1).map((triplet) => ({
          ...triplet,
          editSize: 1 - jaccard(shinglesOf(before), shinglesOf(after)),
        })),
      ),
    };
  }
  const positiveOf = positiveFinder(points, byTfIdf(points));
  const triplets = points.slice(0, MOST_TRIPLETS).flatMap((_, anchor) => {
    const positive = positiveOf(anchor);
    return positive === undefined ? [] : tripletOf(anchor, positive);
  });
  return { points, triplets };
}
