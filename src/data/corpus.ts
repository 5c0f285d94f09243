// From pairs to the three splits that a run uses: divided, sampled, and free of copies across them.
import { Random } from '../engine/random';
import { copyDetector, fingerprint } from './duplicates';
import { countDrop, type Dropped, type Pair } from './pairs';
import type { SplitName } from './rows';
import { SPLIT_NAMES, splitPairs, type Splits, type SplitUnit } from './splits';
import { plainSummary } from './text';
import { wellWritten } from './wellWritten';

export interface Corpus extends Splits {
  unit: SplitUnit;
  dropped: Dropped;
  /** The functions that examples are chosen from, each marked with its split. */
  pool: Pair[];
}

/** The most rows that each split takes. */
export interface CorpusSettings extends Record<SplitName, number> {
  seed: number;
  removeDuplicates: boolean;
  perProject: number | null;
  plainSummaries: boolean;
  wellWritten?: boolean;
  /** The most functions that a project gives to the pool. Without it there is none. */
  pool?: number;
}

/** One training row in this many is shown without its context, so that the model can do without. */
const ROWS_PER_BARE_ONE = 4;

/** A row as it is learned from or validated on. Undefined if it is not worth that. */
function prepared(written: Pair, name: SplitName, settings: CorpusSettings): Pair | undefined {
  const isBare =
    name === 'train' && !written.scope && fingerprint(written.code) % ROWS_PER_BARE_ONE === 0;
  const pair = isBare ? { ...written, context: undefined } : written;
  if (settings.wellWritten) return wellWritten(pair);
  return settings.plainSummaries ? { ...pair, summary: plainSummary(pair.summary) } : pair;
}

/** From the whole of each split, and not only its sample, as a user's project would offer them. */
function poolOf(whole: Splits, sampled: Splits, settings: CorpusSettings): Pair[] {
  const { pool: most, seed } = settings;
  if (most === undefined) return [];
  const projects = new Set(
    SPLIT_NAMES.flatMap((name) => sampled[name].map(({ project }) => project)),
  );
  const givesAway = copyDetector([...sampled.validation, ...sampled.test].map(({ code }) => code));
  const marked = SPLIT_NAMES.flatMap((split) =>
    whole[split].filter(({ project }) => projects.has(project)).map((pair) => ({ ...pair, split })),
  );
  return [...Map.groupBy(marked, ({ project }) => project).values()].flatMap((pairs) =>
    new Random(seed, 'pool')
      .shuffled(pairs)
      .values()
      .filter(({ split, code }) => split !== 'train' || !givesAway(code))
      .take(most)
      .map((pair) => ({ ...pair, context: undefined, summary: plainSummary(pair.summary) }))
      .toArray(),
  );
}

export function buildCorpus(
  pairs: readonly Pair[],
  settings: CorpusSettings,
  dropped: Dropped = {},
): Corpus {
  const { splits, unit } = splitPairs(pairs, settings);

  // Copies leave the training side, so that a published test split stays whole.
  function sample(name: SplitName, heldOut: Pair[]): Pair[] {
    const isCopy = copyDetector(heldOut.map(({ code }) => code));
    const seen = new Set<number>();
    const taken: Pair[] = [];
    const given = new Map<string, number>();
    function faultOf({ code, summary, project }: Pair): string | undefined {
      if (name === 'test') return undefined;
      if (!/\p{L}/u.test(summary)) return 'no summary in the docstring';
      if (given.get(project) === settings.perProject) return "more than its project's share";
      if (!settings.removeDuplicates) return undefined;
      if (isCopy(code)) return 'a copy or near copy of a held-out function';
      return seen.size === seen.add(fingerprint(code + summary)).size
        ? 'a repeat of another row'
        : undefined;
    }
    for (const written of new Random(settings.seed, name).shuffled(splits[name])) {
      if (taken.length === settings[name]) break;
      const pair = name === 'test' ? written : prepared(written, name, settings);
      if (!pair) {
        countDrop(dropped, 'not well written');
        continue;
      }
      const fault = faultOf(pair);
      if (fault) countDrop(dropped, fault);
      else {
        taken.push(pair);
        given.set(pair.project, (given.get(pair.project) ?? 0) + 1);
      }
    }
    if (taken.length === 0)
      throw new Error(
        `The ${name} split is empty once copies of held-out functions ${settings.wellWritten ? 'and rows that are not well written ' : ''}are removed. Add data, or set data.${settings.wellWritten ? 'wellWritten' : 'removeDuplicates'} to false.`,
      );
    return taken;
  }

  const test = sample('test', []);
  const validation = sample('validation', test);
  const sampled = { train: sample('train', [...validation, ...test]), validation, test };
  return { ...sampled, unit, dropped, pool: poolOf(splits, sampled, settings) };
}

/** Returns a test of whether a row of other data would give away the corpus's held-out rows. */
export function leakDetector({
  validation,
  test,
  unit,
}: Corpus): (row: { project: string; path: string }, ...codes: string[]) => boolean {
  const heldOut = [...validation, ...test];
  const isCopy = copyDetector(heldOut.map(({ code }) => code));
  const projects = new Set(
    unit === 'file' || unit === 'function'
      ? []
      : heldOut.map(({ project }) => project).filter(Boolean),
  );
  // A history's paths start at the repository, and a folder's may start above it.
  const files = new Set(
    unit === 'file'
      ? heldOut.flatMap(({ path, project }) => [path, path.slice(project.length + 1)])
      : [],
  );
  return ({ project, path }, ...codes) =>
    projects.has(project) || files.has(path) || codes.some(isCopy);
}
