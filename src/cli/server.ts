// Serves the built app on loopback, with the headers that let WASM use threads.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { CONTENT_POLICY } from '../policy';
import type { RelayOptions } from './relay';

/** The command line is built into dist/cli, beside the app. */
export const APP_FOLDER = fileURLToPath(new URL(/* @vite-ignore */ '../app/', import.meta.url));

const HEADERS = new Map([
  ['Cross-Origin-Opener-Policy', 'same-origin'],
  ['Cross-Origin-Embedder-Policy', 'require-corp'],
  ['Content-Security-Policy', CONTENT_POLICY],
  ['X-Content-Type-Options', 'nosniff'],
]);

/** With `relayed`, requests under /hub/ are passed on to the hub. */
export async function serve(port: number, relayed?: RelayOptions): Promise<Server> {
  const files = sirv(APP_FOLDER, { dev: true, etag: true });
  const relay = relayed && (await import('./relay')).relayTo(relayed);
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
