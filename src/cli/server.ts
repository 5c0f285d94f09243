// Serves the built app on loopback, with the headers that let WASM use threads.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';

import sirv from 'sirv';
import { CONTENT_POLICY } from '../policy';
import { APP_FOLDER } from './platform';
import { relayTo } from './relay';

const HEADERS = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
  ['Content-Security-Policy', CONTENT_POLICY],
  ['X-Content-Type-Options', 'nosniff'],
]);

/** Requests under /hub/ are passed on to `hub`, if it is given. */
export async function serve(port: number, hub?: string): Promise<Server> {
  const files = sirv(APP_FOLDER, { dev: true, etag: true });
  const relay = hub === undefined ? undefined : relayTo(hub);
  const server = createServer((request, response) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value);
    if (relay && request.url?.startsWith('/hub/')) {
      relay(request, response).catch(() => response.destroy());
      return;
    }
    // The app reads its files whole, and sirv throws on a range that runs backwards.
    delete request.headers.range;
    files(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
