// Files as bytes, wherever they lie: on disk, in an archive or on the hub.
import { expansionLimit, LIMITS, tooLarge } from './limits';

export type Bytes = Uint8Array<ArrayBuffer>;

export interface ByteSource {
  size: number;
  read(start: number, end: number): Promise<Bytes>;
  /** What `hashFile` would find, where storage knows it already. */
  chunkHashes?: readonly string[];
}

export type Chunks = AsyncIterable<Bytes>;

const CHUNK_BYTES = 2 ** 20;

/** A browser refuses to read a file that has changed since it was chosen, and blames permissions. */
function explainChange(cause: unknown): never {
  if (!(cause instanceof Error) || !['NotReadableError', 'NotFoundError'].includes(cause.name))
    throw cause;
  throw new Error('it has changed or moved since it was chosen. Choose it again', { cause });
}

export const fromBlob = (blob: Blob): ByteSource => ({
  size: blob.size,
  read: async (start, end) =>
    new Uint8Array(await blob.slice(start, end).arrayBuffer().catch(explainChange)),
});

export const fromBytes = (bytes: Bytes): ByteSource => ({
  size: bytes.length,
  read: (start, end) => Promise.resolve(bytes.slice(start, end)),
});

export async function* chunksOf(
  source: ByteSource,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<Bytes> {
  for (let at = 0; at < source.size; at += chunkBytes)
    yield await source.read(at, Math.min(source.size, at + chunkBytes));
}

export function streamOf(chunks: Chunks): ReadableStream<Bytes> {
  const iterator = chunks[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
}

/** Safari cannot iterate a stream itself. */
export async function* itemsOf<Item>(stream: ReadableStream<Item>): AsyncGenerator<Item> {
  const reader = stream.getReader();
  try {
    for (let next; !(next = await reader.read()).done;) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

export async function* gunzip(source: ByteSource): AsyncGenerator<Bytes> {
  const limit = expansionLimit(source.size);
  let total = 0;
  try {
    // Small inputs keep a hostile file from unpacking far before it is counted.
    for await (const chunk of itemsOf(
      streamOf(chunksOf(source, 2 ** 16)).pipeThrough(new DecompressionStream('gzip')),
    )) {
      if ((total += chunk.length) > limit) break;
      yield chunk;
    }
  } catch (cause) {
    throw new Error('the gzip data is damaged or cut short', { cause });
  }
  if (total > limit) throw tooLarge('its unpacked size', limit);
}

export function join(parts: readonly Bytes[]): Bytes {
  if (parts.length === 1) return parts[0];
  const whole = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

export async function collect(chunks: Chunks, limit: number): Promise<Bytes> {
  const parts: Bytes[] = [];
  let total = 0;
  for await (const chunk of chunks) {
    if ((total += chunk.length) > limit) throw tooLarge('the file', limit);
    parts.push(chunk);
  }
  return join(parts);
}

const decoders = [false, true].map(
  (ignoreBOM) => new TextDecoder('utf-8', { fatal: true, ignoreBOM }),
);

export function decodeText(bytes: Bytes, keepBom = false): string {
  try {
    return decoders[Number(keepBom)].decode(bytes);
  } catch (cause) {
    throw new Error('the text is not UTF-8; save it with that encoding', { cause });
  }
}

/** Cuts at LF, CRLF or CR, and keeps empty lines so that the others keep their numbers. */
export async function* linesOf(chunks: Chunks): AsyncGenerator<Bytes[]> {
  let rest: Bytes = new Uint8Array();
  for await (const chunk of chunks) {
    const bytes = rest.length > 0 ? join([rest, chunk]) : chunk;
    const lines: Bytes[] = [];
    let start = 0;
    for (let at = Math.max(0, rest.length - 1); at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte !== 10 && (byte !== 13 || at + 1 === bytes.length || bytes[at + 1] === 10)) continue;
      lines.push(bytes.subarray(start, at));
      start = at + 1;
    }
    rest = bytes.subarray(start);
    yield lines;
    if (rest.length > LIMITS.lineBytes) throw tooLarge('a line', LIMITS.lineBytes);
  }
  if (rest.length > 0) yield [rest];
}
