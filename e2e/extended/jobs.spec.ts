// Work outlives the screen that started it, and what was typed outlives a reload.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'playwright/test';
import { writeFiles } from '../support/cli';
import { lengthened, MICRO, PROJECT } from '../support/micro';
import {
  button,
  configure,
  downloaded,
  expectStatus,
  fillTrain,
  goToScreen,
  importProject,
  jobsButton,
  latestRun,
  openTab,
  start,
  stored,
  test,
  trainingWorker,
} from '../support/page';

/** Workers of this kind do not start until the returned function is called. */
async function holdWorkers(page, kind) {
  const released = Promise.withResolvers();
  await page.route(`**/assets/${kind}-*.js`, async (route) => {
    await released.promise;
    await route.continue();
  });
  return released.resolve;
}

test('two exports and an import go on after their screens are left, and the list tells how each ended', async ({
  page,
}) => {
  await start(page, MICRO, await importProject(page));
  await expectStatus(page, 'finished');
  const release = await holdWorkers(page, 'archive');
  const files = [];
  page.on('download', (download) => files.push(download.suggestedFilename()));
  await openTab(page, 'Export');
  await button(page, 'The whole run').click();
  await button(page, 'Model ED-Code-Code').click();
  await goToScreen(page, 'Storage');
  await page.getByLabel('Import an archive').setInputFiles('e2e/fixtures/run-format-1.zip');
  await goToScreen(page, 'Benchmark');
  await expect(jobsButton(page)).toHaveText('Jobs: 3 running');
  release();
  await jobsButton(page).click();
  const list = page.getByRole('region', { name: 'Jobs' });
  await expect(list).toContainText('It is the run "micro (2)".');
  await expect.poll(() => files.sort()).toEqual(['micro-ED-Code-Code.zip', 'micro-run.zip']);
  await expect(list.locator('.tag')).toHaveText(Array(5).fill('done'));
});

test('an import that is left finishes without pulling the person back', async ({ page }) => {
  await page.goto('#/data');
  await expect(page.getByText('1 to 20 of')).toBeVisible();
  const release = await holdWorkers(page, 'data');
  await page.getByLabel('Import a folder').setInputFiles(writeFiles(PROJECT, 'project'));
  await goToScreen(page, 'Benchmark');
  release();
  await expect(jobsButton(page)).toHaveText('Jobs: done');
  expect(page.url()).toMatch(/#\/bench$/);
  await jobsButton(page).click();
  await page.getByRole('link', { name: 'Importing project' }).click();
  await expect(page.getByText('1 to 20 of 144')).toBeVisible();
});

test('what was typed and chosen survives Back and a reload', async ({ page }) => {
  await page.goto('');
  await page.getByLabel('Python function').fill('def feed_zebra(self): pass');
  await goToScreen(page, 'Train');
  await page.getByLabel('small').first().check();
  await page.getByLabel('Name', { exact: true }).fill('my plan');
  await goToScreen(page, 'Project');
  for (const name of ['first', 'second']) {
    await expect(page.getByText('Most confident first')).toBeVisible();
    await page
      .getByLabel('Open a folder')
      .setInputFiles(
        writeFiles({ 'a.py': `def load_${name}(path):\n    return open(path)\n` }, name),
      );
    await expect(page.getByRole('heading', { name: `load_${name}` })).toBeVisible();
  }
  await page.getByLabel('Project').selectOption('first');
  await expect(page.getByRole('heading', { name: 'load_first' })).toBeVisible();
  await button(page, 'Edit E').click();
  await page.getByLabel('Summary').fill('Half a thou');

  await page.reload();
  await expect(page.getByLabel('Summary')).toHaveValue('Half a thou');
  await page.goBack();
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue('my plan');
  await expect(page.getByRole('radio', { name: /^small/ })).toBeChecked();
  await page.goBack();
  await expect(page.getByLabel('Python function')).toHaveText('def feed_zebra(self): pass');
});

test('a fine-tuning that is left, cut short by a reload and resumed still takes over', async ({
  page,
}) => {
  await page.goto('#/project');
  await expect(page.getByText('Most confident first')).toBeVisible();
  await page
    .getByLabel('Open a folder')
    .setInputFiles(
      writeFiles({ ...PROJECT, 'new.py': 'def load_user(path):\n    return open(path)\n' }, 'shop'),
    );
  await expect(page.getByText('1 to 1 of 1')).toBeVisible();
  await page.keyboard.press('a');
  await button(page, 'Fine-tune on its docstrings').click();
  await page.getByRole('link', { name: 'Fine-tuning is running' }).click();
  await button(page, 'Pause').click();
  await page.goBack();
  expect(String(await downloaded(page, button(page, 'Download the patch')))).toContain('+    """');
  await expect(page.getByText('git apply path/to/docstrings.patch')).toBeVisible();

  await page.reload();
  await page.getByRole('link', { name: 'Fine-tuning is interrupted' }).click();
  await button(page, 'Resume').click();
  await expectStatus(page, 'finished');
  await goToScreen(page, 'Project');
  await expect(page.getByText('so it took over')).toBeVisible();
  await expect(page.getByLabel('Model').locator(':checked')).toHaveText(/^shop: after/);

  await page.getByLabel('Model').selectOption('starter');
  await expect
    .poll(async () => (await stored(page, 'review')).find(({ name }) => name === 'shop').model)
    .toBe('starter');
  await page.reload();
  await expect(page.getByText('so it took over')).toBeVisible();
  await expect(page.getByLabel('Model')).toHaveValue('starter');
});

test('Stop works while the hub hangs, and the page says what it waits for', async ({ page }) => {
  const silent = createServer(() => {});
  await once(silent.listen(0, '127.0.0.1'), 'listening');
  await configure(page, { hub: `http://127.0.0.1:${silent.address().port}` });
  await start(page, MICRO, 'codexglue');
  await expect(page.getByText(/Waiting for the hub to send .*parquet/)).toBeVisible();
  await button(page, 'Stop').click();
  await expect(page.getByTestId('status')).toHaveText('stopped', { timeout: 5000 });
  silent.close().closeAllConnections();
});

test('Stop works while another tab holds a shared stage', async ({ page, context }) => {
  const source = await importProject(page);
  await start(page, lengthened(300), source);
  await trainingWorker(page);
  await expect(page.getByRole('heading', { name: /Samples from/ })).toBeVisible();
  await button(page, 'Pause').click();

  const other = await context.newPage();
  await start(other, lengthened(300), source);
  await expect(other.getByRole('heading', { level: 1 })).toHaveText('micro (2)');
  await expect(
    other.getByText('Waiting for another tab, which is running the stage "Phase 1"'),
  ).toBeVisible();
  await jobsButton(other).click();
  await button(other, 'Stop: Training micro (2)').click();
  await expect(other.getByTestId('status')).toHaveText('stopped', { timeout: 5000 });
});

test('a sweep starts in the page, is stopped and resumed, and plots a metric against its setting', async ({
  page,
}) => {
  await fillTrain(page, lengthened(12), await importProject(page));
  await page.getByText('Sweep', { exact: true }).click();
  await page.getByLabel('Add a setting to sweep').selectOption('schedule.Phase 1.learningRate');
  await page.getByLabel('Values of schedule.Phase 1.learningRate').fill('0.000001, 0.01, 0.000002');
  await page.getByLabel('Choose the best by validation').selectOption('loss');
  await button(page, 'Start').click();
  await button(page, 'Stop').click();
  await expectStatus(page, 'stopped');
  await page.reload();
  await button(page, 'Resume').click();
  await expect(page.getByText('3 of 3 points finished')).toBeVisible();
  await expect(page.getByRole('row', { name: /best/ })).toContainText(['0.01']);
  await expect(page.getByRole('img', { name: 'Validation loss' })).toContainText(
    'schedule.Phase 1.learningRate',
  );
  expect(await stored(page, 'run')).toHaveLength(3);
  expect((await latestRun(page)).stages.find(({ title }) => title === 'code-code').status).toBe(
    'reused',
  );
});
