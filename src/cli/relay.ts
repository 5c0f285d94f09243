// Passes the page's requests on to the hub. Mirrors often send no CORS headers, and Node can use the
// machine's proxy and certificates.

import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';

import { RELAY_FAULT } from '../data/hub/client';
import { messageOf } from '../errors';
import { platform } from '../platform/platform';

const PASSED_ON = ['Content-Range', 'Content-Type', 'RateLimit', 'Retry-After'];

export function relayTo(hub: string) {
  return async ({ url = '', headers: { range } }: IncomingMessage, response: ServerResponse) => {
    const address = hub.replace(/\/$/, '') + url.slice('/hub'.length);
    const reply = await platform()
      .fetch(address, range ? { range } : {})
      .catch((error: unknown) => {
        const reason = messageOf((error as Error).cause ?? error);
        response
          .writeHead(502, { [RELAY_FAULT]: encodeURIComponent(`${new URL(hub).host} (${reason})`) })
          .end();
      });
    if (!reply) return;
    response.writeHead(
      reply.status,
      Object.fromEntries(
        [...reply.headers].filter(([name]) => PASSED_ON.some((one) => one.toLowerCase() === name)),
      ),
    );
    await pipeline(
      reply.body ? Readable.fromWeb(reply.body as ReadableStream) : Readable.from([]),
      response,
    );
  };
}
