// Machines that are set up otherwise: a confined browser, a proxy, and a private authority.
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { expect, test } from 'playwright/test';
import { launchOptions } from '../../src/cli/browser';
import { attempt, here, succeed, writeFiles } from '../support/cli';
import { MICRO, PROJECT } from '../support/micro';
import { decoded, tinyRecord } from '../support/tiny';

const listening = async (server) => (
  await once(server.listen(0, '127.0.0.1'), 'listening'),
  server.address().port
);
const CODE = { 'a.py': 'def add(a, b):\n    return a + b\n' };

test('a snap is given its files in the folder that it shares', async () => {
  const browser = `#!/bin/sh\nls "$HOME/snap/chromium/common" > "$HOME/shared"\nexec '${launchOptions().executablePath}' "$@"\n`;
  writeFiles({ 'experiment.json': MICRO, 'snap/bin/chromium': browser, 'home/shared': '' });
  writeFiles(PROJECT, 'project');
  chmodSync(here('snap/bin/chromium'), 0o755);
  const env = { CHROME_PATH: here('snap/bin/chromium'), HOME: here('home') };
  const { code, stderr } = await attempt(
    ['run', 'experiment.json', '--out', 'out', '--data', 'project'],
    { env },
  );
  expect(code, stderr).toBe(0);
  expect(readFileSync(here('home/shared'), 'utf8')).toMatch(/^docstring-lab-/);
  expect(readdirSync(here('home/snap/chromium/common'))).toEqual([]);
});

test("the hub is reached through HTTPS_PROXY with the machine's certificates, and named when it cannot be", async () => {
  writeFiles(CODE);
  const subject = ['-subj', '/CN=hub.test', '-addext', 'subjectAltName=DNS:hub.test'];
  await succeed('openssl', [
    'req',
    '-x509',
    '-newkey',
    'rsa:2048',
    '-nodes',
    '-keyout',
    'key',
    '-out',
    'cert',
    ...subject,
  ]);
  const files = decoded(tinyRecord('smollm2').files);
  const hub = createSecureServer(
    { key: readFileSync(here('key')), cert: readFileSync(here('cert')) },
    (request, response) => {
      const file = files[request.url.split('/').at(-1)];
      response.writeHead(file ? 200 : 404).end(file);
    },
  );
  const hubPort = await listening(hub);
  const proxy = createServer().on('connect', (_, client) => {
    const onward = connect(hubPort, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    for (const [from, to] of [
      [client, onward],
      [onward, client],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  const address = `http://127.0.0.1:${await listening(proxy)}`;
  const env = {
    HF_HOME: here('cache'),
    HF_ENDPOINT: 'https://hub.test',
    HTTPS_PROXY: address,
    https_proxy: address,
  };
  const command = ['suggest', 'a.py', '--model', 'tiny/smollm2', '--all'];
  const distrusted = await attempt(command, { env });
  const trusted = await attempt(command, { env: { ...env, SSL_CERT_FILE: here('cert') } });
  for (const server of [hub, proxy]) server.close().closeAllConnections();
  expect(distrusted.stderr).toMatch(/from hub\.test \(self.signed certificate/);
  expect([trusted.code, trusted.stdout], trusted.stderr).toEqual([
    0,
    expect.stringContaining('+    """'),
  ]);
});

test('a range that runs backwards does not stop the server', async ({ request }) => {
  expect((await request.get('index.html', { headers: { Range: 'bytes=5-2' } })).ok()).toBe(true);
  expect((await request.get('index.html')).ok()).toBe(true);
});
