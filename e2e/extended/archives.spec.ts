import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { readFileSync } from 'node:fs';
import { expect } from 'playwright/test';
import { madeUpFunctions } from '../../src/testing/madeUp';
import { lengthened, MICRO } from '../support/micro';
import {
  button,
  downloaded,
  expectStatus,
  importProject,
  latestRun,
  openTab,
  outcomeOf,
  start,
  stored,
  test,
  trainingWorker,
} from '../support/page';

const FORMAT_1 = readFileSync('e2e/fixtures/run-format-1.zip');

async function bring(page, bytes) {
  await page.goto('#/storage');
  await page.getByLabel('Import an archive').setInputFiles({
    name: 'archive.zip',
    mimeType: 'application/zip',
    buffer: Buffer.from(bytes),
  });
}

async function open(page, bytes) {
  await bring(page, bytes);
  await expect(page.getByRole('rowheader', { name: 'micro' })).toBeVisible();
  await page.goto(`#/runs/${(await latestRun(page)).id}`);
}

test('an archive of format 1 opens whole, and its model exports and imports', async ({ page }) => {
  await open(page, FORMAT_1);
  await expect(page.getByRole('table', { name: 'Results (Table 4.1)' })).toContainText(
    'ED-Code-Code',
  );
  await openTab(page, 'Test rows');
  await expect(page.locator('article')).toHaveCount(6);
  await openTab(page, 'Try it');
  await expect(page.getByText(/confident/)).toBeVisible();
  const summary = await page.getByTestId('summary').textContent();

  await openTab(page, 'Export');
  await bring(page, await downloaded(page, button(page, 'Model ED-Code-Code')));
  await expect(page.getByRole('rowheader', { name: 'archive.zip' })).toBeVisible();
  await page.getByRole('link', { name: 'Playground' }).click();
  await page.getByRole('checkbox', { name: 'archive.zip' }).check();
  await expect(page.getByTestId('summary')).toHaveCount(2);
  await expect(page.getByRole('region', { name: 'archive.zip' }).getByTestId('summary')).toHaveText(
    summary,
  );
});

test('records stored in format 1 open, and a clone of their run reuses every stage', async ({
  page,
}) => {
  const files = unzipSync(FORMAT_1);
  const { run, needs } = JSON.parse(strFromU8(files['manifest.json'])).value;
  const records = [{ kind: 'run', id: run.id, record: run }, ...needs].map(
    ({ kind, id, record }) => [`${kind}/${id}`, { format: 1, value: record }],
  );
  const chunks = Object.keys(files)
    .filter((name) => name.startsWith('chunks/'))
    .map((name) => [name.replace('chunks', 'chunk'), [...files[name]]]);
  await page.goto('#/storage');
  await expect(page.getByText('The browser allows')).toBeVisible();
  await page.evaluate(
    async (entries) => {
      const opening = indexedDB.open('docstring-lab');
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction('records', 'readwrite');
      for (const [key, value] of entries)
        transaction
          .objectStore('records')
          .put(Array.isArray(value) ? Uint8Array.from(value).buffer : value, key);
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    },
    [...records, ...chunks],
  );

  await page.goto(`#/runs/${run.id}`);
  await page.reload();
  await page.getByRole('link', { name: 'Clone' }).click();
  await button(page, 'Start').click();
  await page.waitForURL(/#\/runs\/./);
  await expectStatus(page, 'finished');
  const clone = await latestRun(page);
  expect(clone.id).not.toBe(run.id);
  expect(clone.stages.filter(({ id }) => id).map(({ id, status }) => [id, status])).toEqual(
    run.stages.filter(({ id }) => id).map(({ id }) => [id, 'reused']),
  );
  expect(clone.report.arms).toEqual(run.report.arms);
});

test('a stopped run moves to another browser, and ends there as it does here', async ({
  page,
  browser,
}) => {
  await start(page, lengthened(200), await importProject(page));
  await trainingWorker(page);
  await button(page, 'Stop').click();
  await expectStatus(page, 'stopped');
  const elsewhere = await browser.newPage();
  await open(elsewhere, await downloaded(page, button(page, 'The whole run')));
  for (const one of [page, elsewhere]) {
    await button(one, 'Resume').click();
    await expectStatus(one, 'finished');
  }
  expect(await outcomeOf(elsewhere)).toEqual(await outcomeOf(page));
});

test('a damaged, cut or newer archive is refused, and leaves nothing', async ({ page }) => {
  const files = unzipSync(FORMAT_1);
  const chunk = Object.keys(files).at(-1);
  const newer = strToU8(strFromU8(files['manifest.json']).replace('"format":1', '"format":99'));
  for (const [bytes, reason] of [
    [
      zipSync({ ...files, [chunk]: files[chunk].with(0, files[chunk][0] ^ 1) }),
      'fails its checksum',
    ],
    [FORMAT_1.subarray(0, 5000), 'damaged or cut short'],
    [zipSync({ ...files, 'manifest.json': newer }), 'a newer version of the lab'],
  ]) {
    await bring(page, bytes);
    await expect(page.getByRole('alert')).toContainText(reason);
  }
  expect([await stored(page, 'run'), await stored(page, 'stage')]).toEqual([[], []]);
});

test("splits of format 1 that may have ignored the data's marks are not given to a new run", async ({
  page,
}) => {
  const rows = madeUpFunctions(100).map(({ whole }, row) =>
    JSON.stringify({ code: whole, split: row < 10 ? 'test' : '' }),
  );
  const source = await importProject(page, { 'rows.jsonl': rows.join('\n') });
  const untrained = { ...MICRO, encoders: [], arms: [{ name: 'plain', schedule: [] }] };
  await start(page, untrained, source);
  await expectStatus(page, 'finished');
  const [{ id }] = (await latestRun(page)).stages;
  await page.evaluate(async (key) => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('docstring-lab'));
    const records = database.transaction('records', 'readwrite').objectStore('records');
    const { value } = await done(records.get(key));
    delete value.state.marks;
    await done(records.put({ format: 1, value }, key));
  }, `stage/${id}`);
  await start(page, { ...untrained, name: 'again' }, source);
  await expectStatus(page, 'finished');
  expect((await latestRun(page)).stages[0]).toMatchObject({
    status: 'done',
    id: expect.not.stringMatching(id),
  });
});
