// Reads files from the Hugging Face hub, or a mirror of it, by range requests. It only ever sends
// the names of files, and an access token if it is given one.
import { z } from 'zod';
import { messageOf } from '../../errors';
import { platform } from '../../platform/platform';
import type { Bytes, ByteSource } from '../sources/bytes';
import { decodeText, fromBytes } from '../sources/bytes';

export const DEFAULT_HUB = 'https://huggingface.co';
/** The command line's relay says in this header what it could not reach. */
export const RELAY_FAULT = 'Relay-Fault';
/** The waits between tries. All of them outlast the hub's rate limit, which is by five minutes. */
const RETRY_SECONDS = [0.2, 1, 3, 10, 20, 30, 60, 60, 120];
/** A hub that has never answered is most likely out of reach, which should be said soon. */
const RETRIES = { unanswered: 3, answered: 6, limited: RETRY_SECONDS.length };
const LONGEST_WAIT_SECONDS = 600;
const HEED_EVERY_MILLISECONDS = 200;
const LONG_WAIT_MILLISECONDS = 2000;

const sleep = (milliseconds: number) =>
  new Promise<void>((resolve) => setTimeout(resolve, milliseconds));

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

/** Those that a model's repository keeps in git itself. */
export const isSmallFile = (path: string): boolean => /\.(json|txt)$/.test(path);

class Transient extends Error {}

class RateLimited extends Transient {
  /** As the hub gives it, in `RateLimit: "resolvers";r=0;t=120`, or as other servers do. */
  readonly seconds: number | undefined;

  constructor(label: string, headers: Headers) {
    super(`The hub is limiting requests, and refused ${label}. Try again in five minutes.`);
    const given =
      /\bt=(\d+)/.exec(headers.get('RateLimit') ?? '') ??
      /^(\d+)$/.exec(headers.get('Retry-After') ?? '');
    this.seconds = given ? Math.min(Number(given[1]), LONGEST_WAIT_SECONDS) : undefined;
  }
}

/** As a network's sign-in page or a proxy's notice is, which may come with any status. */
export const isWebPage = (bytes: Bytes): boolean =>
  /^\s*<(!doctype|html|head|body|meta|script|!--)/i.test(
    new TextDecoder().decode(bytes.subarray(0, 100)),
  );

/** Node gives the reason for a failed request, and a browser does not. */
function describeHost(url: string, failure: unknown): string {
  const { host } = new URL(url);
  return failure instanceof Error && failure.cause ? `${host} (${messageOf(failure.cause)})` : host;
}

async function requestOnce(
  url: string,
  label: string,
  headers: Record<string, string>,
): Promise<Reply | undefined> {
  const unreachable = (cause: unknown, host = describeHost(url, cause)) => {
    throw new Transient(
      `${label} could not be fetched from ${host}. Check the connection and try again.`,
      { cause },
    );
  };
  // Every request goes by way of the hub, as the address that it redirects to expires.
  const response = await platform().fetch(url, headers).catch(unreachable);
  const { status } = response;
  if (status === 404) return undefined;
  const fault = response.headers.get(RELAY_FAULT);
  if (fault) unreachable(undefined, decodeURIComponent(fault));
  if (status === 429) throw new RateLimited(label, response.headers);
  if (status >= 500)
    throw new Transient(`The hub answered ${status} for ${label}. Try again later.`);
  if (!response.ok) {
    throw new Error(
      `The hub refused ${label} (${status}): the name is wrong, or it is private or gated. Check the name, or download it and use the folder.`,
    );
  }
  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (status !== 206 && isWebPage(bytes))
    throw new Transient(
      `A web page came in place of ${label}. The network may want you to sign in.`,
    );
  const [, first, last, total] =
    /(\d+)-(\d+)\/(\d+)/.exec(response.headers.get('Content-Range') ?? '') ?? [];
  if (status === 206 && bytes.length !== Number(last) - Number(first) + 1)
    unreachable('the reply was cut short');
  return { bytes, size: status === 206 ? Number(total) : bytes.length, partial: status === 206 };
}

export class Hub {
  private hasAnswered = false;

  /**
   * `heed` is called often during a wait, and may throw to end it. It is told what a long wait is for,
   * and is called with nothing once that is over.
   */
  constructor(
    readonly url = DEFAULT_HUB,
    private readonly heed?: (waitingFor?: string) => Promise<void>,
    private readonly token?: string,
  ) {}

  /** Waits for something that may hang, and keeps calling `heed` meanwhile. */
  async heeding<Result>(work: Promise<Result>, what: string): Promise<Result> {
    if (!this.heed) return work;
    const ended = work.then(
      () => true,
      () => true,
    );
    const start = Date.now();
    const isLong = () => Date.now() - start > LONG_WAIT_MILLISECONDS;
    while (!(await Promise.race([ended, sleep(HEED_EVERY_MILLISECONDS)])))
      await this.heed(isLong() ? what : undefined);
    if (isLong()) await this.heed();
    return work;
  }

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

  /** Small files are read whole, and others by range. Undefined if there is no such file. */
  async file(file: HubFile): Promise<ByteSource | undefined> {
    if (!isSmallFile(file.path)) return this.open(file);
    const bytes = await this.whole(file);
    return bytes && fromBytes(bytes);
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
    const headers = {
      ...(range && { Range: range }),
      ...(this.token && { Authorization: `Bearer ${this.token}` }),
    };
    for (let attempt = 0; ; attempt++) {
      try {
        const reply = await this.heeding(
          requestOnce(url, label, headers),
          `the hub to send ${label}`,
        );
        this.hasAnswered = true;
        return reply;
      } catch (error) {
        const limited = error instanceof RateLimited ? error : undefined;
        const tries = RETRIES[limited ? 'limited' : this.hasAnswered ? 'answered' : 'unanswered'];
        if (!(error instanceof Transient) || attempt >= tries) throw error;
        const seconds = Math.max(limited?.seconds ?? 0, RETRY_SECONDS[attempt]);
        await this.heeding(
          sleep(1000 * seconds),
          limited ? "the hub's rate limit to pass" : `the hub, to try ${label} again`,
        );
      }
    }
  }
}
