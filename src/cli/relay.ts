// Passes the page's requests on to the hub. Mirrors often send no CORS headers, and Node can use the
// machine's proxy and certificates.
import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import tls from 'node:tls';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { RELAY_FAULT } from '../data/hub/client';
import { messageOf } from '../errors';
import { cachedPart, type Part } from './downloadCache';

const PASSED_ON = ['Content-Range', 'Content-Type', 'RateLimit', 'Retry-After'];

/** Node's own, and the system's, which it can list only from version 22.15. */
function certificates(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  const { SSL_CERT_FILE, REQUESTS_CA_BUNDLE, NODE_EXTRA_CA_CERTS } = process.env;
  const bundles = [
    ...[SSL_CERT_FILE, REQUESTS_CA_BUNDLE, NODE_EXTRA_CA_CERTS],
    ...['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt'],
  ];
  return [
    ...tls.rootCertificates,
    ...(getCACertificates?.('system') ?? []),
    ...bundles.flatMap((path) => (path && existsSync(path) ? readFileSync(path, 'utf8') : [])),
  ];
}

export interface RelayOptions {
  hub: string;
  /** Whether models' weights are kept on disk. */
  keepsDownloads: boolean;
}

function sendPart(response: ServerResponse, { contentRange, bytes }: Part): void {
  response.writeHead(206, { 'Content-Range': contentRange }).end(bytes);
}

export function relayTo({
  hub,
  keepsDownloads,
}: RelayOptions): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const trust = { secureContext: tls.createSecureContext({ ca: certificates() }) };
  const dispatcher = new EnvHttpProxyAgent({ connect: trust, requestTls: trust, proxyTls: trust });
  return async ({ url = '', headers: { range } }, response) => {
    const path = url.slice('/hub'.length);
    const cache = keepsDownloads ? cachedPart(hub, path, range) : undefined;
    const kept = await cache?.read();
    if (kept) {
      sendPart(response, kept);
      return;
    }

    const address = hub.replace(/\/$/, '') + path;
    const reply = await fetch(address, { dispatcher, headers: range ? { range } : {} }).catch(
      (error: unknown) => {
        const reason = messageOf((error as Error).cause ?? error);
        response
          .writeHead(502, { [RELAY_FAULT]: encodeURIComponent(`${new URL(hub).host} (${reason})`) })
          .end();
      },
    );
    if (!reply) return;
    const contentRange = reply.headers.get('Content-Range');
    if (cache && contentRange && reply.status === 206) {
      const part = { contentRange, bytes: Buffer.from(await reply.arrayBuffer()) };
      await cache.write(part);
      sendPart(response, part);
      return;
    }
    response.writeHead(
      reply.status,
      Object.fromEntries(
        [...reply.headers].filter(([name]) => PASSED_ON.some((one) => one.toLowerCase() === name)),
      ),
    );
    await pipeline(reply.body ? Readable.fromWeb(reply.body) : Readable.from([]), response);
  };
}
