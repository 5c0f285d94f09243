// Serves the built app on loopback, with the headers that let WASM use threads.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { CONTENT_POLICY } from '../policy';

/** The command line is built into dist/cli, beside the app. */
export const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../app/', import.meta.url));

const HEADERS = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
  ['Content-Security-Policy', CONTENT_POLICY],
  ['X-Content-Type-Options', 'nosniff'],
]);

/** Mirrors of the hub often send no CORS headers, and Node has the machine's certificates. */
async function relay(
  hub: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { range } = request.headers;
  const reply = await fetch(hub.replace(/\/$/, '') + (request.url ?? '').slice('/hub'.length), {
    headers: range ? { range } : {},
  });
  const sent = reply.headers.get('Content-Range');
  response.writeHead(reply.status, sent ? { 'Content-Range': sent } : {});
  await pipeline(
    reply.body ? Readable.fromWeb(reply.body as ReadableStream) : Readable.from([]),
    response,
  );
}

/** With `hub`, requests under /hub/ are passed on to it. */
export async function serve(port: number, hub?: string): Promise<Server> {
  const files = sirv(APP_FOLDER, { dev: true, etag: true });
  const server = createServer((request, response) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value);
    if (hub && request.url?.startsWith('/hub/'))
      relay(hub, request, response).catch(() => response.destroy());
    else files(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
