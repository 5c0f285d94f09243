// The record of one run: all that the page needs to draw it, live or later.
import type { SplitName } from '../data/rows';
import type { DeviceInfo } from '../engine/device';
import { Table, type Kind, type StoredRecord } from '../storage/database';
import { exampleUsersOf, namesModel, resolveStored } from './experiment/resolve';
import type { Experiment } from './experiment/schema';
import type { History } from './history';
import type { MemoryPlan } from './objectives/objective';
import type { Report } from './report/report';

export interface Sample {
  code: string;
  reference: string;
  /** What the model wrote at each validation. */
  outputs: { step: number; text: string }[];
}

/** What a stage shows, which another run that reuses the stage shows too. */
export interface StageDisplay {
  done: number;
  total: number;
  seconds: number;
  note?: string;
  tokensPerSecond?: number;
  history?: History;
  samples?: Sample[];
  /** Held-out anchors and their positives, in turn, as points on a plane at a few steps. */
  frames?: { step: number; layout: number[] }[];
}

export interface StageView extends StageDisplay {
  key: string;
  kind: 'prepare' | 'contrastive' | 'generative' | 'decode' | 'score';
  /** The row of the pipeline that it stands in. */
  lane: string;
  title: string;
  /** Its share of the run's arithmetic, in any unit. */
  work: number;
  status: 'waiting' | 'running' | 'done' | 'reused';
  /** Its record in the table of stages, once known. */
  id?: string;
  secondsLeft?: number;
}

export type RunStatus = 'running' | 'paused' | 'stopped' | 'interrupted' | 'failed' | 'finished';

/** A trained model or encoder, and the stage that holds its files. */
export interface RunModel {
  name: string;
  stage: string;
  decoder: boolean;
  /** Whether the files are an adapter's, and so need the run's base. */
  adapter?: boolean;
}

export interface Run extends StoredRecord {
  id: string;
  createdAt: number;
  finishedAt?: number;
  experiment: Experiment;
  /** Of the report that it replays, which its own inputs must match. */
  replays?: Report['hashes'];
  device: DeviceInfo;
  /** Pinned when the run starts, so that it resumes the same. */
  fit?: MemoryPlan;
  /** The whole model under the one that it starts from, by the name that the lab knows it by. */
  base?: string;
  status: RunStatus;
  error?: string;
  stages: StageView[];
  models: RunModel[];
  memoryBytes: number;
  secondsLeft?: number;
  report?: Report;
}

export interface StageRecord<State = unknown> extends StoredRecord {
  finished: boolean;
  display: StageDisplay;
  state?: State;
}

/** Experiments of earlier formats lack the settings that came later, which take their defaults. */
export const runs = new Table<Run>('run', (run) => ({
  ...run,
  experiment: resolveStored(run.experiment),
}));
export const stages = new Table<StageRecord>('stage');

/** The record of how far a stage has read a split on the hub. */
export const placeKey = (stage: string, split: SplitName): string => `${stage}/${split}`;

/** The name of a model that a run trained. Runs may share its weights, and each has its own decoding. */
export const trainedName = (run: Pick<Run, 'id'>, { stage }: RunModel): string =>
  `stage:${stage}/${run.id}`;

/** Undefined for the name of any other model. */
export function parseTrainedName(name: string): { stage: string; run?: string } | undefined {
  const found = /^stage:([^/]*)(?:\/(.*))?$/s.exec(name);
  return found ? { stage: found[1], run: found.at(2) } : undefined;
}

export const runLock = (id: string): string => `run/${id}`;

/** A tab holds this while its run is paused. */
export const pauseLock = (id: string): string => `paused/${id}`;

/** Newest first. Whether a run is going on is told by the locks that tabs hold, whatever it last said. */
export async function listRuns(): Promise<Run[]> {
  const { held = [] } = await navigator.locks.query();
  const locks = new Set(held.map(({ name }) => name));
  function statusOf({ id, status }: Run): RunStatus {
    if (status !== 'running' && status !== 'paused') return status;
    if (!locks.has(runLock(id))) return 'interrupted';
    return locks.has(pauseLock(id)) ? 'paused' : 'running';
  }
  return (await runs.entries())
    .map(([, run]): Run => ({ ...run, status: statusOf(run) }))
    .sort((a, b) => b.createdAt - a.createdAt);
}

/** Its report takes the name too. */
export const renamed = (run: Run, name: string): Run => ({
  ...run,
  experiment: { ...run.experiment, name },
  report: run.report && { ...run.report, experiment: { ...run.report.experiment, name } },
});

/** The other records that a run reads. */
export function needsOf({ stages: views, experiment, base }: Run): { kind: Kind; id: string }[] {
  const sources = [experiment.data, ...experiment.encoders].map(({ source }) => source);
  const retrievers = exampleUsersOf(experiment)
    .flatMap(({ examples }) => examples ?? [])
    .filter((name) => namesModel(experiment, name));
  const names = [
    ...new Set([experiment.model.pretrained, base, experiment.bertScore?.model, ...retrievers]),
  ].filter((name) => typeof name === 'string');
  return [
    ...views.flatMap(({ id }) => (id ? [{ kind: 'stage' as const, id }] : [])),
    ...sources.flatMap((source) =>
      source && typeof source === 'object' && 'dataset' in source
        ? [{ kind: 'dataset' as const, id: source.dataset }]
        : [],
    ),
    ...names.map((name): { kind: Kind; id: string } => {
      const trained = parseTrainedName(name);
      return trained ? { kind: 'stage', id: trained.stage } : { kind: 'model', id: name };
    }),
  ];
}

/** The model that the run's adapters are no use without, if it has any. */
export const adaptedBase = ({ models, base }: Run): string | undefined =>
  models.some(({ adapter }) => adapter) ? base : undefined;
