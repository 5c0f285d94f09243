// Steps that a person takes in the page, and a look at what it has stored.
import { readFileSync } from 'node:fs';
import { test as base, expect } from 'playwright/test';
import { writeFiles } from './cli';
import { PROJECT } from './micro';

/** Any uncaught error, or breach of the content security policy, fails the test. */
export const test = base.extend({
  page: async ({ page }, use) => {
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && errors.push(message.text()),
    );
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const jobsButton = (page) => page.getByRole('button', { name: /^Jobs:/ });
export const openTab = (page, name) => page.getByRole('link', { name, exact: true }).last().click();
export const goToScreen = (page, name) =>
  page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();

/** A run that has failed is not waited for. */
export async function expectStatus(page, status) {
  const shown = page.getByTestId('status');
  await expect(shown).toHaveText(new RegExp(`^(${status}|failed)$`), { timeout: 200_000 });
  await expect(shown).toHaveText(status, { timeout: 10_000 });
}

export async function configure(page, settings) {
  await page.addInitScript(
    (json) => localStorage.setItem('docstring-lab/settings', json),
    JSON.stringify(settings),
  );
}

/** Resolves to the source by which an experiment can name it. */
export async function importProject(page, files = PROJECT) {
  await page.goto('#/data');
  await page.getByLabel('Import a folder').setInputFiles(writeFiles(files, 'project'));
  if (!Object.keys(files).some((name) => name.endsWith('.py')))
    await button(page, 'Import').click();
  await page.waitForURL(/#\/data\/\w+/);
  return { dataset: page.url().split('/').at(-1), name: 'project' };
}

export async function fillTrain(page, experiment, source) {
  await page.goto('#/train');
  const buffer = Buffer.from(
    JSON.stringify({ ...experiment, data: { ...experiment.data, ...(source && { source }) } }),
  );
  await page
    .getByLabel('Open an experiment')
    .setInputFiles({ name: 'experiment.json', mimeType: 'application/json', buffer });
  await expect(page.getByLabel('Name', { exact: true })).toHaveValue(experiment.name);
}

export async function start(page, experiment, source) {
  await fillTrain(page, experiment, source);
  await button(page, 'Start').click();
  await page.waitForURL(/#\/runs\/./);
}

export function stored(page, kind) {
  return page.evaluate(async (prefix) => {
    const done = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open('docstring-lab'));
    const records = await done(
      database
        .transaction('records')
        .objectStore('records')
        .getAll(IDBKeyRange.bound(`${prefix}/`, `${prefix}0`)),
    );
    database.close();
    return records.map(({ value }) => value);
  }, kind);
}

export const latestRun = async (page) =>
  (await stored(page, 'run')).sort((a, b) => b.createdAt - a.createdAt)[0];

/** Everything that a run computed, and nothing about how long it took. */
export async function outcomeOf(page) {
  const { stages, report } = await latestRun(page);
  return {
    curves: stages.map(({ history, samples, frames }) => [
      history?.curve,
      history?.validations,
      samples,
      frames,
    ]),
    arms: report.arms,
    examples: report.examples,
  };
}

export async function downloaded(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return readFileSync(await download.path());
}

/** The worker that trains, once it has begun to learn. */
export async function trainingWorker(page) {
  await expect(page.getByText(/tokens\/s/)).toBeVisible();
  return page.workers().findLast((worker) => worker.url().includes('/training-'));
}
