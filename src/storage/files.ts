// Files in IndexedDB, as chunks named by their SHA-256. A save writes new chunks first and the
// record that lists them last, so a crash at any moment leaves the previous record whole.
import { delMany, get, promisifyRequest } from 'idb-keyval';
import {
  chunksOf,
  decodeText,
  join,
  linesOf,
  type Bytes,
  type ByteSource,
} from '../data/sources/bytes';
import { CHUNK_BYTES, sha256 } from '../data/sources/hash';
import {
  keysUnder,
  KINDS,
  store,
  Table,
  write,
  type StoredFile,
  type StoredRecord,
} from './database';

/** Chunks and the record that lists them must be written inside one call of this. */
export function saving<Result>(work: () => Promise<Result>): Promise<Result> {
  return navigator.locks.request('chunks', { mode: 'shared' }, work);
}

export async function storeChunk(bytes: Bytes): Promise<string> {
  const hash = await sha256(bytes);
  // A view would take its whole buffer into the database with it.
  await write(
    `chunk/${hash}`,
    bytes.length === bytes.buffer.byteLength ? bytes.buffer : bytes.slice().buffer,
  );
  return hash;
}

export async function readChunk(hash: string): Promise<Bytes> {
  const bytes = new Uint8Array(
    (await get<ArrayBuffer>(`chunk/${hash}`, store)) ?? new ArrayBuffer(0),
  );
  if ((await sha256(bytes)) !== hash)
    throw new Error('A stored file is damaged: it fails its checksum. Delete it under Storage.');
  return bytes;
}

export async function storeFile(
  parts: AsyncIterable<Bytes> | Iterable<Bytes>,
): Promise<StoredFile> {
  const file: StoredFile = { size: 0, chunks: [] };
  let waiting: Bytes[] = [];
  const flush = async () => {
    file.chunks.push(await storeChunk(join(waiting)));
    waiting = [];
  };
  for await (const part of parts) {
    for (let at = 0; at < part.length;) {
      const piece = part.subarray(at, (at += CHUNK_BYTES - (file.size % CHUNK_BYTES)));
      waiting.push(piece);
      if ((file.size += piece.length) % CHUNK_BYTES === 0) await flush();
    }
  }
  if (waiting.length > 0) await flush();
  return file;
}

export const storeJson = (value: unknown): Promise<StoredFile> =>
  storeFile([new TextEncoder().encode(JSON.stringify(value))]);

/** JSON Lines, for lists too long to be one string. */
export function storeLines(
  values: AsyncIterable<unknown> | Iterable<unknown>,
): Promise<StoredFile> {
  async function* batches(): AsyncGenerator<Bytes> {
    let batch = '';
    for await (const value of values) {
      if ((batch += `${JSON.stringify(value)}\n`).length < 2 ** 20) continue;
      yield new TextEncoder().encode(batch);
      batch = '';
    }
    yield new TextEncoder().encode(batch);
  }
  return storeFile(batches());
}

/** Tensors are read nearly in order, so a few chunks are kept at hand. */
const CHUNKS_KEPT = 8;

/** `chunkOf` says where its chunks are, if not in the database. */
export function openFile({ size, chunks }: StoredFile, chunkOf = readChunk): ByteSource {
  const kept = new Map<number, Promise<Bytes>>();
  return {
    size,
    chunkHashes: chunks,
    async read(start, end) {
      const result = new Uint8Array(end - start);
      for (let index = Math.floor(start / CHUNK_BYTES); index * CHUNK_BYTES < end; index++) {
        const chunk = kept.get(index) ?? chunkOf(chunks[index]);
        kept.delete(index);
        if (kept.set(index, chunk).size > CHUNKS_KEPT) kept.delete([...kept.keys()][0]);
        const base = index * CHUNK_BYTES;
        result.set(
          (await chunk).subarray(Math.max(0, start - base), end - base),
          Math.max(0, base - start),
        );
      }
      return result;
    },
  };
}

export function fileOf({ files }: StoredRecord, name: string): ByteSource {
  const file = files[name];
  if (!file) throw new Error(`The stored file ${name} is missing.`);
  return openFile(file);
}

export async function readJson<Value>(record: StoredRecord, name: string): Promise<Value> {
  const file = fileOf(record, name);
  return JSON.parse(decodeText(await file.read(0, file.size))) as Value;
}

export async function readLines<Value>(record: StoredRecord, name: string): Promise<Value[]> {
  const values: Value[] = [];
  for await (const lines of linesOf(chunksOf(fileOf(record, name), CHUNK_BYTES))) {
    for (const line of lines) values.push(JSON.parse(decodeText(line)) as Value);
  }
  return values;
}

/** Deletes the chunks that no record lists. If a save is under way, it leaves them for next time. */
export async function collectGarbage(): Promise<void> {
  await navigator.locks.request('chunks', { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    const records = (await Promise.all(KINDS.map((kind) => new Table(kind).entries()))).flat();
    const listed = new Set(
      records.flatMap(([, { files }]) =>
        Object.values(files).flatMap((file) => file?.chunks ?? []),
      ),
    );
    const keys = await store('readonly', (objects) =>
      promisifyRequest(objects.getAllKeys(keysUnder('chunk'))),
    );
    await delMany(
      keys.filter((key) => !listed.has((key as string).slice('chunk/'.length))),
      store,
    );
  });
}
