import { createHash } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { mockHub } from '../data/hub/testing/mockHub';
import { CHUNK_BYTES } from '../data/sources/hash';
import { platform } from '../platform/platform';
import { cachedHubFolder } from './hubCache';
import { hubSettings } from './hubSettings';

const COMMIT = 'a'.repeat(40);
const WEIGHTS = Buffer.alloc(CHUNK_BYTES + 5, 'weights');

async function setUp(env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'hub-'));
  const hub = await mockHub({
    'api/models/a/b/revision/main': JSON.stringify({ sha: COMMIT }),
    [`a/b/resolve/${COMMIT}/config.json`]: '{}',
    [`a/b/resolve/${COMMIT}/model.safetensors`]: WEIGHTS,
  });
  onTestFinished(() => {
    hub.close();
    rmSync(home, { recursive: true });
    vi.restoreAllMocks();
  });
  const open = (more = {}) =>
    cachedHubFolder('a/b', hubSettings({ HF_HOME: home, HF_ENDPOINT: hub.url, ...env, ...more }));
  return { hub, open, root: join(home, 'hub/models--a--b') };
}

test("files are kept in the hub's layout, and then need no network", async () => {
  const { hub, open, root } = await setUp();
  for (const name of ['config.json', 'model.safetensors', 'absent.json']) await open().file(name);
  hub.close();
  expect(readFileSync(join(root, 'refs/main'), 'utf8')).toBe(COMMIT);
  expect(readFileSync(join(root, 'snapshots', COMMIT, 'model.safetensors')).equals(WEIGHTS)).toBe(
    true,
  );
  // The first is what `git hash-object` gives.
  expect(readdirSync(join(root, 'blobs')).sort()).toEqual(
    [
      '9e26dfeeb6e641a33dae4961196235bdb965b21b',
      createHash('sha256').update(WEIGHTS).digest('hex'),
    ].sort(),
  );
  expect((await open().file('model.safetensors')).size).toBe(WEIGHTS.length);
  expect(await open().file('absent.json')).toBeUndefined();
});

test('a download goes on where it stopped', async () => {
  const { hub, open } = await setUp();
  hub.fault = (_, start) => (start === CHUNK_BYTES ? 403 : undefined);
  await expect(open().file('model.safetensors')).rejects.toThrow('403');
  hub.fault = () => undefined;
  const file = await open().file('model.safetensors');
  expect(WEIGHTS.equals(await file.read(0, file.size))).toBe(true);
  expect(hub.sent.filter(({ bytes }) => bytes === CHUNK_BYTES)).toHaveLength(1);
});

test('HF_TOKEN is sent, and HF_HUB_OFFLINE sends nothing', async () => {
  const { open } = await setUp({ HF_TOKEN: 'secret' });
  const fetch = vi.spyOn(platform(), 'fetch');
  await expect(open({ HF_HUB_OFFLINE: '1' }).file('config.json')).rejects.toThrow('HF_HUB_OFFLINE');
  expect(fetch).not.toHaveBeenCalled();
  await open().file('config.json');
  expect(fetch).toHaveBeenLastCalledWith(expect.any(String), { Authorization: 'Bearer secret' });
});
