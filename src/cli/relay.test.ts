import { mkdtempSync, rmSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Hub } from '../data/hub/client';
import { mockHub } from '../data/hub/testing/mockHub';
import { relayTo } from './relay';

const COMMIT = 'a'.repeat(40);

test.each([
  [COMMIT, 1],
  ['main', 2],
])('weights at %s are fetched %i times for two commands', async (revision, times) => {
  const cache = mkdtempSync(join(tmpdir(), 'cache-'));
  vi.stubEnv('XDG_CACHE_HOME', cache);
  const hub = await mockHub({ [`a/b/resolve/${revision}/model.safetensors`]: 'one\ntwo\nthree' });
  const server = createServer(relayTo({ hub: hub.url, keepsDownloads: true }));
  onTestFinished(() => {
    hub.close();
    server.close().closeAllConnections();
    rmSync(cache, { recursive: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  for (let command = 0; command < 2; command++) {
    const relayed = new Hub(`http://127.0.0.1:${server.address().port}/hub`);
    const file = await relayed.open({ repository: 'a/b', revision, path: 'model.safetensors' });
    expect(new TextDecoder().decode(await file.read(2, 9))).toBe('e\ntwo\nt');
  }
  expect(hub.sent.filter(({ start }) => start === 2)).toHaveLength(times);
});
