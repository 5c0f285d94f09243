import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'playwright/test';
import sirv from 'sirv';
import { MICRO } from '../support/micro';
import { expectStatus, importProject, start, test } from '../support/page';

const files = sirv('dist/app');

test.use({
  // eslint-disable-next-line no-empty-pattern
  baseURL: async ({}, use) => {
    const server = createServer((request, response) => {
      if (!request.url.startsWith('/course/lab/')) response.writeHead(404).end();
      else
        files(Object.assign(request, { url: request.url.slice('/course/lab'.length) }), response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await use(`http://127.0.0.1:${server.address().port}/course/lab/`);
    server.close().closeAllConnections();
  },
});

test('the build works under a sub-path, on a host that sets no special headers', async ({
  page,
}) => {
  const loaded = [];
  page.on('request', (request) => loaded.push(request.url()));
  await page.goto('');
  await expect(page.getByTestId('summary')).not.toBeEmpty();
  await expect(page.locator('meta[http-equiv="Content-Security-Policy"]')).toHaveAttribute(
    'content',
    /script-src 'self' blob: 'wasm-unsafe-eval';/,
  );
  expect(
    loaded.filter((url) => /jax|parquet|umap|ort-wasm|starter-corpus|synsets|training-/.test(url)),
  ).toEqual([]);
  await start(page, MICRO, await importProject(page));
  await expectStatus(page, 'finished');
});
