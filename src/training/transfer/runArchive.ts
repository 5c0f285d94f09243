// A run as one zip: manifest.json has its records, and chunks/ the contents of their files.
import { z } from 'zod';
import { writeZip } from '../../data/sources/archives';
import { chunksOf, decodeText, fromBytes, type Bytes, type Chunks } from '../../data/sources/bytes';
import { sha256 } from '../../data/sources/hash';
import type { FileNode } from '../../data/sources/tree';
import { FORMAT, Table, upgrade, type StoredRecord } from '../../storage/database';
import { readChunk, saving, storeChunk } from '../../storage/files';
import { uniqueName } from '../../storage/names';
import { resolveStored } from '../experiment/resolve';
import { LONGEST_NAME } from '../experiment/schema';
import { adaptedBase, needsOf, renamed, runs, type Run } from '../run';

export const MANIFEST = 'manifest.json';

const filesSchema = z.record(
  z.string(),
  z.object({ size: z.int(), chunks: z.array(z.string()) }).optional(),
);
const recordSchema = z.looseObject({ files: filesSchema });
const manifestSchema = z.object({
  run: recordSchema.extend({
    id: z.string().min(1),
    stages: z.array(z.looseObject({})),
    models: z.array(z.looseObject({})),
  }),
  needs: z.array(
    z.object({ kind: z.enum(['stage', 'dataset', 'model']), id: z.string(), record: recordSchema }),
  ),
});

const hashesOf = (records: readonly StoredRecord[]) =>
  new Set(
    records.flatMap(({ files }) => Object.values(files).flatMap((file) => file?.chunks ?? [])),
  );

async function* chunkNamed(hash: string): AsyncGenerator<Bytes> {
  yield await readChunk(hash);
}

export function exportRun(run: Run): Promise<Blob> {
  return saving(async () => {
    const needs = [];
    // What came from the hub can be fetched again, and adapters name their base by its hash. A data
    // set stays behind, as it may hold code that the run never used: the splits are in a stage.
    for (const { kind, id } of needsOf(run).filter(
      ({ kind, id }) => kind === 'stage' || (id.startsWith('folder:') && id !== adaptedBase(run)),
    )) {
      const record = await new Table(kind).get(id);
      if (record) needs.push({ kind, id, record });
    }
    const manifest = new TextEncoder().encode(
      JSON.stringify({ format: FORMAT, value: { run, needs } }),
    );
    const chunks = Array.from(
      hashesOf([run, ...needs.map(({ record }) => record)]),
      (hash): [string, Chunks] => [`chunks/${hash}`, chunkNamed(hash)],
    );
    return writeZip([[MANIFEST, chunksOf(fromBytes(manifest))], ...chunks]);
  });
}

/** Its records, and a reader of their chunks that checks each. */
export async function openRunArchive(files: readonly FileNode[]) {
  const byName = new Map(files.map((file) => [file.name, file]));
  async function contents(name: string): Promise<Bytes> {
    const source = await byName.get(name)?.open();
    if (!source) throw new Error(`The archive is not whole: it lacks ${name}.`);
    return source.read(0, source.size);
  }
  const stored = z
    .object({ format: z.int(), value: z.unknown() })
    .safeParse(JSON.parse(decodeText(await contents(MANIFEST)))).data;
  const manifest = manifestSchema.safeParse(stored && upgrade(stored)).data;
  if (!manifest) throw new Error(`The archive's ${MANIFEST} does not describe a run.`);
  const run = {
    ...manifest.run,
    experiment: resolveStored(manifest.run.experiment),
  } as unknown as Run;

  async function chunkOf(hash: string): Promise<Bytes> {
    const bytes = await contents(`chunks/${hash}`);
    if ((await sha256(bytes)) !== hash)
      throw new Error('The archive is damaged: a file fails its checksum.');
    return bytes;
  }
  return { run, needs: manifest.needs, chunkOf };
}

/** Nothing that is here already is replaced, and nothing appears unless the whole archive is sound. */
export async function importRun(files: readonly FileNode[]): Promise<Run> {
  const { run, needs, chunkOf } = await openRunArchive(files);
  return saving(async () => {
    for (const hash of hashesOf([run, ...needs.map(({ record }) => record)]))
      await storeChunk(await chunkOf(hash));
    for (const { kind, id, record } of needs) {
      const table = new Table<StoredRecord & { finished?: unknown }>(kind);
      const here = await table.get(id);
      if (!here || (here.finished === false && record.finished === true))
        await table.put(id, record);
    }
    const here = await runs.get(run.id);
    if (here && (here.status === 'finished' || run.status !== 'finished')) return here;
    const others = (await runs.entries()).filter(([id]) => id !== run.id);
    const taken = others.map(([, { experiment }]) => experiment.name);
    const named = renamed(run, uniqueName(run.experiment.name, taken, LONGEST_NAME));
    await runs.put(run.id, named);
    return named;
  });
}
