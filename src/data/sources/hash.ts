// Names for contents, by SHA-256.
import { chunksOf, type Bytes, type ByteSource } from './bytes';

/** Files are hashed, and stored, in chunks of this size. */
export const CHUNK_BYTES = 2 ** 23;

export async function sha256(content: Bytes | string): Promise<string> {
  const digest = await crypto.subtle.digest(
    'SHA-256',
    typeof content === 'string' ? new TextEncoder().encode(content) : content,
  );
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** A short name for any JSON value. */
export const identify = async (value: unknown): Promise<string> =>
  (await sha256(JSON.stringify(value))).slice(0, 24);

export async function hashFile(source: ByteSource): Promise<string> {
  if (source.chunkHashes) return identify(source.chunkHashes);
  const hashes: string[] = [];
  for await (const chunk of chunksOf(source, CHUNK_BYTES)) hashes.push(await sha256(chunk));
  return identify(hashes);
}
