// What takes up the browser's storage, and renaming it, or deleting it without breaking any run that remains.
import { CHUNK_BYTES } from '../data/sources/hash';
import { SPLIT_NAMES } from '../data/splits';
import { KINDS, Table, type Kind, type StoredRecord } from '../storage/database';
import { datasets } from '../storage/datasets';
import { collectGarbage } from '../storage/files';
import { labelOf, models } from '../storage/modelRecords';
import { LONGEST_NAME } from './experiment/schema';
import {
  adaptedBase,
  listRuns,
  needsOf,
  placeKey,
  renamed,
  runLock,
  runs,
  stages,
  type Run,
  type RunStatus,
} from './run';

export interface Holding {
  kind: Kind;
  id: string;
  name: string;
  createdAt?: number;
  /** Of a run. */
  status?: RunStatus;
  /** What deleting it would free. */
  bytes: number;
  /** Runs that cannot do without it. */
  neededBy: string[];
}

type Named = StoredRecord & { name: string; label?: string; createdAt?: number; openedAt?: number };

/** A chunk that several files share is stored once. */
function bytesOf(...records: StoredRecord[]): number {
  const sizes = new Map<string, number>();
  for (const file of records.flatMap(({ files }) => Object.values(files)))
    file?.chunks.forEach((hash, index) =>
      sizes.set(hash, Math.min(CHUNK_BYTES, file.size - index * CHUNK_BYTES)),
    );
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

const needs = (run: Run, kind: Kind, id: string) =>
  needsOf(run).some((need) => need.kind === kind && need.id === id);

/** A finished run still needs an imported base, which unlike a download cannot be fetched again. */
const cannotSpare = (run: Run, kind: Kind, id: string) =>
  needs(run, kind, id) &&
  (run.status !== 'finished' || (id === adaptedBase(run) && id.startsWith('folder:')));

function ownStages(run: Run, all: readonly Run[]): Set<string> {
  const unshared = needsOf(run).filter(
    ({ kind, id }) =>
      kind === 'stage' && !all.some((other) => other.id !== run.id && needs(other, kind, id)),
  );
  return new Set(unshared.map(({ id }) => id));
}

export async function listHoldings(): Promise<Holding[]> {
  const all = await listRuns();
  const stageRecords = await stages.entries();
  const holdings = all.map((run): Holding => {
    const own = ownStages(run, all);
    const bytes = bytesOf(
      run,
      ...stageRecords.flatMap(([id, record]) => (own.has(id) ? [record] : [])),
    );
    return {
      kind: 'run',
      id: run.id,
      name: run.experiment.name,
      createdAt: run.createdAt,
      status: run.status,
      bytes,
      neededBy: [],
    };
  });
  for (const kind of KINDS.filter((kind) => kind !== 'run' && kind !== 'stage')) {
    for (const [id, record] of await new Table<Named>(kind).entries()) {
      const neededBy = all
        .filter((run) => cannotSpare(run, kind, id))
        .map((run) => run.experiment.name);
      holdings.push({
        kind,
        id,
        name: labelOf(record),
        createdAt: record.createdAt ?? record.openedAt,
        bytes: bytesOf(record),
        neededBy,
      });
    }
  }
  return holdings;
}

async function whileIdle(id: string, verb: string, work: () => Promise<void>): Promise<void> {
  await navigator.locks.request(runLock(id), { ifAvailable: true }, async (lock) => {
    if (!lock) throw new Error(`This run is going on. Stop it before you ${verb} it.`);
    await work();
  });
}

async function deleteRun(id: string): Promise<void> {
  const all = await listRuns();
  const run = all.find((candidate) => candidate.id === id);
  for (const stage of run ? ownStages(run, all) : [])
    for (const key of [stage, ...SPLIT_NAMES.map((split) => placeKey(stage, split))])
      await stages.delete(key);
  await runs.delete(id);
}

export const RENAMABLE: Kind[] = ['run', 'dataset', 'model'];

export async function renameHolding(
  { kind, id }: Pick<Holding, 'kind' | 'id'>,
  wanted: string,
): Promise<void> {
  const name = wanted.trim();
  if (!name || name.length > LONGEST_NAME)
    throw new Error(`A name has from 1 to ${LONGEST_NAME} characters.`);
  const isTaken = (await listHoldings()).some(
    (other) => other.kind === kind && other.id !== id && other.name === name,
  );
  if (isTaken) throw new Error(`Another is called "${name}" already.`);
  if (kind === 'run')
    await whileIdle(id, 'rename', () => runs.update(id, (run) => renamed(run, name)));
  else if (kind === 'dataset') await datasets.update(id, (dataset) => ({ ...dataset, name }));
  else await models.update(id, (model) => ({ ...model, label: name }));
}

export async function deleteHolding({ kind, id }: Pick<Holding, 'kind' | 'id'>): Promise<void> {
  const waiting = (await listRuns()).find((run) => cannotSpare(run, kind, id));
  if (waiting)
    throw new Error(`The run "${waiting.experiment.name}" needs this. Delete that first.`);
  await (kind === 'run'
    ? whileIdle(id, 'delete', () => deleteRun(id))
    : new Table(kind).delete(id));
  await collectGarbage();
}
