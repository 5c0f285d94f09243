// Reads files from the Hugging Face hub, or a mirror of it, by range requests. It only ever sends
// the names of public files.
import { z } from 'zod';
import type { Bytes, ByteSource } from '../sources/bytes';
import { decodeText } from '../sources/bytes';

export const DEFAULT_HUB = 'https://huggingface.co';
const RETRY_MILLISECONDS = [200, 1000, 3000];

export interface HubFile {
  /** `owner/name`, after `datasets/` for a data set. */
  repository: string;
  revision: string;
  path: string;
}

interface Reply {
  bytes: Bytes;
  /** Of the whole file. */
  size: number;
  /** False if the server ignored the range and sent everything. */
  partial: boolean;
}

class Transient extends Error {}

async function requestOnce(url: string, label: string, range?: string): Promise<Reply | undefined> {
  const unreachable = (cause: unknown) => {
    throw new Transient(
      `${label} could not be fetched from ${new URL(url).host}. Check the connection and try again.`,
      { cause },
    );
  };
  // Every request goes by way of the hub, as the address that it redirects to expires.
  const options: RequestInit = {
    headers: range ? { Range: range } : {},
    referrerPolicy: 'no-referrer',
    cache: 'no-store',
  };
  const response = await fetch(url, options).catch(unreachable);
  const { status } = response;
  if (status === 404) return undefined;
  if (status === 429 || status >= 500)
    throw new Transient(`The hub answered ${status} for ${label}. Try again later.`);
  if (!response.ok) {
    throw new Error(
      `The hub refused ${label} (${status}): the name is wrong, or it is private or gated. Check the name, or download it and use the folder.`,
    );
  }
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  const [, first, last, total] =
    /(\d+)-(\d+)\/(\d+)/.exec(response.headers.get('Content-Range') ?? '') ?? [];
  if (status === 206 && bytes.length !== Number(last) - Number(first) + 1)
    unreachable('the reply was cut short');
  return { bytes, size: status === 206 ? Number(total) : bytes.length, partial: status === 206 };
}

export class Hub {
  constructor(readonly url = DEFAULT_HUB) {}

  /** What a model's revision stands for now. Undefined if that is not told, as by some mirrors. */
  async commitOf(repository: string, revision: string): Promise<string | undefined> {
    try {
      const reply = await this.fetch(
        `api/models/${repository}/revision/${encodeURIComponent(revision)}`,
        repository,
      );
      return reply && z.object({ sha: z.string() }).parse(JSON.parse(decodeText(reply.bytes))).sha;
    } catch (error) {
      if (error instanceof Transient) throw error;
      return undefined;
    }
  }

  /** For small files, which the hub may compress and then cannot serve by range. */
  async whole(file: HubFile): Promise<Bytes | undefined> {
    return (await this.request(file))?.bytes;
  }

  /** Undefined if there is no such file. */
  async open(file: HubFile): Promise<ByteSource | undefined> {
    const probe = await this.request(file, 'bytes=0-0');
    if (!probe) return undefined;
    const { size } = probe;
    return {
      size,
      read: async (start, end) => {
        const reply = probe.partial ? await this.request(file, `bytes=${start}-${end - 1}`) : probe;
        if (reply?.size !== size)
          throw new Error(
            `${file.repository}/${file.path} changed on the hub while it was being read. Try again.`,
          );
        return reply.partial ? reply.bytes : reply.bytes.slice(start, end);
      },
    };
  }

  private request(
    { repository, revision, path }: HubFile,
    range?: string,
  ): Promise<Reply | undefined> {
    const address = `${repository}/resolve/${encodeURIComponent(revision)}/${encodeURI(path)}`;
    return this.fetch(address, `${repository}/${path}`, range);
  }

  private async fetch(address: string, label: string, range?: string): Promise<Reply | undefined> {
    const url = `${this.url.replace(/\/$/, '')}/${address}`;
    for (let attempt = 0; ; attempt++) {
      try {
        return await requestOnce(url, label, range);
      } catch (error) {
        if (!(error instanceof Transient) || attempt === RETRY_MILLISECONDS.length) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS[attempt]));
      }
    }
  }
}
