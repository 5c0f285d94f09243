// The shipped adapter on its real base, from the hub.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'playwright/test';
import { hubSettings } from '../../src/cli/hubSettings';
import { relayTo } from '../../src/cli/relay';
import { nodePlatform } from '../../src/platform/node';
import { setPlatform } from '../../src/platform/platform';
import { lab, writeFiles } from '../support/cli';
import { button, configure, test } from '../support/page';

const CODE = `def read_lines(path):
    if not os.path.exists(path):
        raise FileNotFoundError(path)
    with open(path) as file:
        return file.readlines()
`;
const WHOLE =
  /Read .*file.*Args:[+\s]+path: [^\n]*file.*Returns:[^]*lines.*Raises:[+\s]+FileNotFoundError: If /is;

/** The browser may lack the machine's proxy and certificates, so Node fetches for it. */
async function relayedHub() {
  setPlatform(nodePlatform('public'));
  const relay = relayTo(hubSettings().endpoint);
  const asked = [];
  const server = createServer((request, response) => {
    for (const name of ['Allow-Origin', 'Allow-Headers', 'Expose-Headers'])
      response.setHeader(`Access-Control-${name}`, '*');
    if (request.method === 'OPTIONS') return response.end();
    asked.push(request.headers.range);
    relay(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/hub`, asked, close };
}

test('the page asks before it downloads the writer, resumes, and then writes with no network', async ({
  playwright,
  launchOptions,
  baseURL,
}, { outputDir }) => {
  const hub = await relayedHub();
  // A private window keeps its storage in memory, and grants too little of it.
  const context = await playwright.chromium.launchPersistentContext(`${outputDir}/profile`, {
    ...launchOptions,
    baseURL,
  });
  const [page] = context.pages();
  await configure(page, { hub: hub.url });
  await page.goto('#/playground');
  await expect(page.getByTestId('summary')).not.toBeEmpty();
  expect(hub.asked).toEqual([]);

  await button(page, 'Download the writer (724 MB)').click();
  await expect(page.getByText(/Downloading the writer: \d\d+ MB/)).toBeVisible();
  await page.screenshot({ path: `${outputDir}/download.png` });
  await button(page, 'Pause').click();
  await page.reload();
  await page.getByRole('button', { name: /Resume the download/ }).click();
  await expect(page.getByRole('region', { name: 'The writer' })).toBeHidden({ timeout: 600_000 });
  expect(hub.asked.filter((range) => range === `bytes=0-${2 ** 23 - 1}`)).toHaveLength(1);
  hub.close();

  await page.goto('#/project');
  await page.reload();
  await expect(page.getByLabel('Model').locator(':checked')).toHaveText('Writer');
  await page.getByLabel('Open a folder').setInputFiles(writeFiles({ 'files.py': CODE }, 'shop'));
  await expect(page.getByRole('region', { name: 'Being written' })).toContainText('read_lines');
  await page.locator('li button', { hasText: 'read_lines' }).click();
  await expect(page.getByRole('region', { name: 'Suggestion' }).locator('.docstring')).toHaveText(
    WHOLE,
  );
  await page.screenshot({ path: `${outputDir}/review.png`, fullPage: true });
  await context.close();
});

test('suggest fills in every place', async () => {
  writeFiles({ 'files.py': CODE });
  expect(await lab('suggest', 'files.py')).toMatch(WHOLE);
});
