// Gets an experiment's rows from wherever they are, and makes its three splits.
import { platform } from '../../platform/platform';
import { buildCorpus, type Corpus } from '../../data/corpus';
import type { Hub } from '../../data/hub/client';
import type { Language } from '../../data/languages';
import { countDrop, pairOf, type Dropped, type Pair } from '../../data/pairs';
import {
  isHeldOut,
  isProblem,
  type FunctionRow,
  type Item,
  type Row,
  type SplitName,
} from '../../data/rows';
import { codeXGlueIn, HUB_DATA, sourceName, type HubSource, type Source } from '../../data/source';
import { identify, sha256 } from '../../data/sources/hash';
import { SPLIT_NAMES } from '../../data/splits';
import { starterRows } from '../../data/starter';
import { Random } from '../../engine/random';
import { datasetRows, datasets } from '../../storage/datasets';
import { readLines, storeLines } from '../../storage/files';
import { exampleUsersOf } from '../experiment/resolve';
import type { Experiment } from '../experiment/schema';
import { stages, type StageRecord } from '../run';
import type { Pipeline } from './pipeline';
import type { Stage } from './stage';

function hubSourceOf(source: Source, language: Language): HubSource | undefined {
  if (source === 'codexglue') return codeXGlueIn(language);
  if (typeof source === 'string') return source === 'starter' ? undefined : HUB_DATA[source];
  return 'hub' in source ? source : undefined;
}

/** What a source's rows depend on. */
export async function sourceIdentity(source: Source, language: Language): Promise<unknown> {
  if (source === 'starter')
    return sha256(await platform().readAsset('generated/starter-corpus.zip'));
  return (
    hubSourceOf(source, language) ??
    (typeof source === 'object' && 'dataset' in source ? source.dataset : source)
  );
}

export async function localRows(source: Source): Promise<Row[]> {
  if (source === 'starter') return starterRows();
  const dataset =
    typeof source === 'object' && 'dataset' in source
      ? await datasets.get(source.dataset)
      : undefined;
  if (!dataset)
    throw new Error(
      `The data set ${sourceName(source)} is not in this browser. Import it under Data, and choose it there.`,
    );
  return datasetRows(dataset);
}

/** The functions of all three splits that a stage of data holds. */
export async function splitRows(stage: string): Promise<Row[]> {
  const record = await stages.get(stage);
  if (!record) throw new Error("This run's data is not in this browser.");
  const splits = await Promise.all(SPLIT_NAMES.map((name) => readLines<Pair>(record, name)));
  return splits
    .flat()
    .map((pair) => ({ ...pair, kind: 'function', line: 0, docstring: pair.summary }));
}

export interface Draw<Kept> {
  count: number;
  seed: number;
  keep: (item: Item) => Kept | undefined;
  language: Language;
  split?: SplitName;
  /** What `keep` counts in. */
  dropped?: Dropped;
}

/** A seeded sample of the rows of a source that `keep` accepts. */
export async function drawRows<Kept>(
  source: Source,
  hub: Hub,
  stage: Pick<Stage, 'tick' | 'view'>,
  draw: Draw<Kept>,
): Promise<Kept[]> {
  const remote = hubSourceOf(source, draw.language);
  if (remote) {
    return (await import('./hubDraw')).drawFromHub(hub, remote, stage, draw);
  }
  const taken: Kept[] = [];
  for (const row of new Random(draw.seed).shuffled(await localRows(source))) {
    const kept = draw.keep(row);
    if (kept !== undefined && taken.push(kept) === draw.count) break;
  }
  return taken;
}

export function pairIn(
  row: FunctionRow,
  data: Pick<Experiment['data'], 'language' | 'target'>,
): Pair | string {
  const { language = 'python' } = row;
  return language === data.language
    ? pairOf(row, data.target)
    : `in ${language}, and data.language is ${data.language}`;
}

async function loadPairs(
  { data }: Experiment,
  hub: Hub,
  stage: Pick<Stage, 'tick' | 'view'>,
  dropped: Dropped,
): Promise<Pair[]> {
  const keep = (item: Item) => {
    const pair = isProblem(item)
      ? item.reason
      : item.kind === 'function'
        ? pairIn(item, data)
        : undefined;
    if (typeof pair !== 'string') return pair;
    countDrop(dropped, pair);
    return undefined;
  };
  const remote = hubSourceOf(data.source, data.language);
  if (!remote) return (await localRows(data.source)).flatMap((row) => keep(row) ?? []);
  // A few more are drawn than are wanted, to make up for the copies that will be removed.
  const spare = (count: number) => Math.ceil(1.05 * count);
  // The training part also makes up for any split that the source lacks.
  const lacking = (remote.validation ? 0 : data.validation) + (remote.test ? 0 : data.test);
  const wanted = {
    ...data,
    train: lacking > 0 ? Math.max(1.25 * data.train, data.train + lacking) : data.train,
  };
  const isSplit = remote.validation ?? remote.test;
  const pairs: Pair[] = [];
  for (const split of SPLIT_NAMES.filter((name) => remote[name])) {
    const draw = {
      count: spare(wanted[split]),
      seed: data.seed,
      language: data.language,
      keep,
      split,
      dropped,
    };
    for (const pair of await drawRows(data.source, hub, stage, draw))
      pairs.push(isSplit && (split !== 'train' || !isHeldOut(pair)) ? { ...pair, split } : pair);
  }
  return pairs;
}

interface SplitState extends Pick<Corpus, 'unit' | 'dropped'> {
  /** Splits of format 1 lack this: they honoured the data's marks only if it had all three. */
  marks?: true;
}

/** Whether another run stored these splits against the data's marks. A run keeps its own. */
async function ignoredMarks(pipeline: Pipeline, identity: unknown): Promise<boolean> {
  const { run } = pipeline;
  const id = await pipeline.idOf('data', identity);
  const record = (await stages.get(id)) as StageRecord<SplitState> | undefined;
  if (!record?.state || record.state.marks || record.state.unit === 'source') return false;
  if (run.stages.some((view) => view.id === id)) return false;
  const remote = hubSourceOf(run.experiment.data.source, run.experiment.data.language);
  const splits = await Promise.all(SPLIT_NAMES.map((name) => readLines<Pair>(record, name)));
  return (remote?.validation ?? remote?.test) !== undefined || splits.flat().some(isHeldOut);
}

export interface HashedCorpus extends Corpus {
  /** Of the three splits. */
  hash: string;
  poolHash: string;
}

export async function prepareData(pipeline: Pipeline, hub: Hub): Promise<HashedCorpus> {
  const { experiment } = pipeline.run;
  const { source, language } = experiment.data;
  const settings = {
    ...experiment.data,
    ...(exampleUsersOf(experiment).length > 0 && { pool: experiment.examples.pool }),
  };
  const identity = {
    ...settings,
    source: await sourceIdentity(source, language),
    // Stages of earlier formats were all in Python, and did not say so.
    language: language === 'python' ? undefined : language,
    sourceTokens: null,
    targetTokens: null,
  };
  const done = await pipeline.stage<SplitState>(
    'data',
    (await ignoredMarks(pipeline, identity)) ? { ...identity, marks: true } : identity,
    async (stage) => {
      const dropped: Dropped = {};
      const pairs = await loadPairs(experiment, hub, stage, dropped);
      const reasons = Object.entries(dropped).map(([reason, count]) => `${count} (${reason})`);
      if (pairs.length === 0)
        throw new Error(
          `data.source gives no documented function${reasons.length > 0 ? `. Left out: ${reasons.join('; ')}` : ''}.`,
        );
      const corpus = buildCorpus(pairs, settings, dropped);
      await stage.tick({
        note: SPLIT_NAMES.map((name) => `${corpus[name].length} ${name}`).join(', '),
      });
      const write = async () => ({
        train: await storeLines(corpus.train),
        validation: await storeLines(corpus.validation),
        test: await storeLines(corpus.test),
        ...(settings.pool && { pool: await storeLines(corpus.pool) }),
      });
      await stage.commit(write, { unit: corpus.unit, dropped, marks: true }, true);
    },
  );
  const [trainPairs, validationPairs, testPairs] = await Promise.all(
    SPLIT_NAMES.map((name) => readLines<Pair>(done, name)),
  );
  const { pool, ...splitFiles } = done.files;
  return {
    unit: done.state?.unit ?? 'source',
    dropped: done.state?.dropped ?? {},
    train: trainPairs,
    validation: validationPairs,
    test: testPairs,
    pool: pool ? await readLines<Pair>(done, 'pool') : [],
    hash: await identify(splitFiles),
    poolHash: await identify(pool ?? null),
  };
}
