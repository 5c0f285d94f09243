// Opens a zip, a wheel or a tar file as a list of files, never unpacked to disk; and writes zips.
import {
  Reader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import { createTarDecoder } from 'modern-tar';
import { messageOf } from '../../errors';
import {
  collect,
  fromBytes,
  itemsOf,
  streamOf,
  type Bytes,
  type ByteSource,
  type Chunks,
} from './bytes';
import { expansionLimit, LIMITS, tooLarge } from './limits';
import type { FileNode } from './tree';

class SourceReader extends Reader<ByteSource> {
  constructor(private readonly source: ByteSource) {
    super(source);
    this.size = source.size;
  }

  override readUint8Array(start: number, length: number): Promise<Uint8Array> {
    return this.source.read(start, Math.min(this.size, start + length));
  }
}

/** A large file that is not compressed, such as a model's weights, is read where it lies. */
async function storedEntry(
  zip: ByteSource,
  { offset, uncompressedSize }: Record<'offset' | 'uncompressedSize', number>,
): Promise<ByteSource> {
  const header = new DataView((await zip.read(offset, offset + 30)).buffer);
  const base = offset + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  return { size: uncompressedSize, read: (start, end) => zip.read(base + start, base + end) };
}

export async function zipFiles(source: ByteSource): Promise<FileNode[]> {
  const reader = new ZipReader(new SourceReader(source), {
    useWebWorkers: false,
    checkCrc32: true,
  });
  const entries = await reader.getEntries().catch((cause: unknown) => {
    throw new Error(`the zip file is damaged or cut short (${messageOf(cause)})`, { cause });
  });
  const limit = expansionLimit(source.size);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > limit)
    throw tooLarge('its unpacked size', limit);
  return entries.flatMap((entry) => {
    if (entry.directory) return [];
    const open = async () => {
      if (entry.compressionMethod === 0 && entry.uncompressedSize > LIMITS.pythonFileBytes)
        return storedEntry(source, entry);
      if (entry.uncompressedSize > LIMITS.wholeFileBytes)
        throw tooLarge('the file', LIMITS.wholeFileBytes);
      const bytes = await entry.getData(new Uint8ArrayWriter()).catch((cause: unknown) => {
        const fault = entry.encrypted
          ? 'needs a password'
          : 'is damaged. Download or copy it again';
        throw new Error(
          `${entry.filename} cannot be unpacked, as the archive ${fault} (${messageOf(cause)})`,
          { cause },
        );
      });
      return fromBytes(bytes);
    };
    return [{ name: entry.filename, open }];
  });
}

/** A tar file can only be read in order, so the files that may be wanted are kept in memory. */
export async function tarFiles(chunks: Chunks, wanted: RegExp): Promise<FileNode[]> {
  const files: FileNode[] = [];
  for await (const { header, body } of itemsOf(
    streamOf(chunks).pipeThrough(createTarDecoder({ strict: true })),
  )) {
    const keep =
      header.type === 'file' && header.size <= LIMITS.wholeFileBytes && wanted.test(header.name);
    const bytes = keep
      ? await collect(itemsOf(body as ReadableStream<Bytes>), Infinity)
      : undefined;
    if (!keep) await body.cancel();
    if (header.type !== 'file') continue;
    const open = () =>
      bytes
        ? Promise.resolve(fromBytes(bytes))
        : Promise.reject(tooLarge('the file', LIMITS.wholeFileBytes));
    files.push({ name: header.name, open });
  }
  return files;
}

/** The files pass through as a stream, and the browser keeps a large result on disk. */
export async function writeZip(files: Iterable<[string, Chunks]>): Promise<Blob> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const result = new Response(readable, { headers: { 'Content-Type': 'application/zip' } }).blob();
  const writer = new ZipWriter(writable, { level: 0, useWebWorkers: false });
  for (const [name, chunks] of files) await writer.add(name, streamOf(chunks));
  await writer.close();
  return result;
}
