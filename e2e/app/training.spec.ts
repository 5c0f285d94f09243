import { expect } from 'playwright/test';
import { lengthened, MICRO } from '../support/micro';
import {
  button,
  configure,
  expectStatus,
  importProject,
  latestRun,
  outcomeOf,
  start,
  test,
  trainingWorker,
} from '../support/page';

async function runAfresh(browser, backend, threads) {
  const page = await browser.newPage();
  await configure(page, { backend });
  // Without the isolation headers there is no shared memory, and so one thread.
  if (threads === 1)
    await page.route('**/', async (route) =>
      route.fulfill({ body: await (await route.fetch()).body(), contentType: 'text/html' }),
    );
  await start(
    page,
    threads ? { ...MICRO, model: { ...MICRO.model, width: 96, feedForward: 256 } } : MICRO,
    await importProject(page),
  );
  await expectStatus(page, 'finished');
  return page;
}

test('a run trains, decodes and reloads on WebGPU, repeats exactly, and agrees with WASM', async ({
  browser,
}) => {
  const page = await runAfresh(browser, 'webgpu');
  await page.reload();
  await expect(page.getByText(/^WebGPU: /)).toBeVisible();
  await expect(page.getByRole('table', { name: 'Results (Table 4.1)' })).toContainText(
    'function-name',
  );
  await expect(
    page.getByRole('region', { name: 'ED-Code-Code' }).getByText(/confident/),
  ).toBeVisible();
  const onGpu = await outcomeOf(page);
  expect(await outcomeOf(await runAfresh(browser, 'webgpu'))).toEqual(onGpu);

  const onCpu = await outcomeOf(await runAfresh(browser, 'wasm'));
  const losses = ({ curves }) =>
    curves.flatMap(([training = [], validation = []]) =>
      [...training, ...validation].map(({ loss }) => loss),
    );
  expect(losses(onGpu).length).toBeGreaterThan(20);
  losses(onGpu).forEach((loss, at) => expect(loss).toBeCloseTo(losses(onCpu)[at], 2));
  expect(onGpu.arms[0].finalLoss).toBeLessThan(onGpu.arms[0].initialLoss);
});

test('on WASM the same seed gives identical results, on one thread or many', async ({
  browser,
}) => {
  const alone = await runAfresh(browser, 'wasm', 1);
  const together = await runAfresh(browser, 'wasm', 'many');
  expect((await latestRun(alone)).device.adapter).toBe('CPU, 1 thread');
  expect(await together.evaluate(() => crossOriginIsolated)).toBe(true);
  expect(await outcomeOf(together)).toEqual(await outcomeOf(alone));
});

test('a run pauses, stops and resumes, and the page answers throughout', async ({ page }) => {
  await start(page, lengthened(330), await importProject(page));
  await trainingWorker(page);
  await expect(page.getByRole('img', { name: /Generation loss/ })).toBeVisible();
  await expect(page.getByRole('heading', { name: /Samples from/ })).toBeVisible();
  await button(page, 'Pause').click();
  await expectStatus(page, 'paused');
  await button(page, 'Continue').click();
  await expectStatus(page, 'running');
  await button(page, 'Stop').click();
  await expectStatus(page, 'stopped');
  expect(
    (await latestRun(page)).stages.find(({ title }) => title === 'Phase 1').history.step,
  ).toBeGreaterThan(0);
  await page.reload();
  await button(page, 'Resume').click();
  await page.getByRole('link', { name: 'Playground' }).click();
  await expect(page.getByTestId('summary')).not.toBeEmpty();
  await page.goBack();
  await expectStatus(page, 'finished');
});

test('a clone with one field changed runs only the stages that depend on it', async ({ page }) => {
  await start(page, MICRO, await importProject(page));
  await expectStatus(page, 'finished');
  await page.getByRole('link', { name: 'Clone' }).click();
  await expect(page.getByTestId('estimate')).toContainText(/Time.*about.*Memory.*Disk/s);
  await page.getByText('All settings').click();
  await page.locator('summary', { hasText: 'schedule' }).click();
  await page.locator('[name="schedule.Stage A.learningRate"]').fill('0.002');
  await button(page, 'Start').click();
  await expectStatus(page, 'finished');
  const { stages } = await latestRun(page);
  expect(stages.filter(({ status }) => status === 'done').map(({ title }) => title)).toEqual([
    'Stage A',
    'Beam search',
    'Metrics',
  ]);

  await page.getByRole('link', { name: 'Runs' }).click();
  await expect(
    page.getByRole('table', { name: 'Settings that differ' }).locator('tbody'),
  ).toHaveText(/^schedule.Stage A.learningRate\s*0.002\s*0.001$/);

  // The clone shares the first run's stages, and must outlive it.
  await page.getByRole('link', { name: 'Storage' }).click();
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Delete micro').click();
  await expect(button(page, 'Delete micro')).toHaveCount(0);
  await page.goto(`#/map?run=${(await latestRun(page)).id}`);
  await expect(page.getByLabel(/^Map under code-code/)).toBeVisible();
});

test('a run on local files asks nothing of another origin', async ({ page, context, baseURL }) => {
  const origins = new Set();
  context.on('request', (request) => origins.add(new URL(request.url()).origin));
  const fetched = context.waitForEvent('request', (request) => request.url().includes('synsets'));
  await start(page, MICRO, await importProject(page));
  await expectStatus(page, 'finished');
  // Only a worker fetches this, so workers' requests are being seen.
  await fetched;
  expect([...origins]).toEqual([new URL(baseURL).origin]);
});

test("a clone that changes only decoding writes with its own settings, beside the original's", async ({
  page,
}) => {
  const source = await importProject(page);
  for (const [name, beams] of [
    ['two', 2],
    ['three', 3],
  ]) {
    await start(page, { ...MICRO, name, decoding: { ...MICRO.decoding, beams } }, source);
    await expectStatus(page, 'finished');
  }
  await page.getByRole('link', { name: 'Playground', exact: true }).first().click();
  for (const [name, beams] of [
    ['two', 2],
    ['three', 3],
  ]) {
    await page.getByRole('checkbox', { name: `${name}: ED-Code-Code` }).check();
    await expect(
      page.getByRole('region', { name: `${name}: ED-Code-Code` }).locator('tbody tr'),
    ).toHaveCount(beams);
  }
});
