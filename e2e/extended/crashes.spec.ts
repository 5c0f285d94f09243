// Kills every process of the browser at seeded moments, and resumes.
import { chromium, expect, test } from 'playwright/test';
import { Random } from '../../src/engine/random';
import { here } from '../support/cli';
import { lengthened, MICRO } from '../support/micro';
import {
  button,
  configure,
  expectStatus,
  importProject,
  latestRun,
  outcomeOf,
  start,
} from '../support/page';

const EXPERIMENT = {
  ...lengthened(25),
  encoders: [{ ...MICRO.encoders[0], negatives: 'mined', epochs: 8, validations: 3 }],
};
const KILLS = 10;

/** In the worker: freezes just before its n-th write to storage, or its n-th turn between steps. */
function freezeAt([duringSave, count]) {
  const [owner, method] = duringSave ? [IDBObjectStore.prototype, 'put'] : [performance, 'now'];
  const original = owner[method];
  let left = duringSave ? count : 2 * count;
  owner[method] = function (...args) {
    if (--left > 0) return original.apply(this, args);
    console.log('frozen');
    for (;;);
  };
}

for (const seed of [1, 2]) {
  test(`a run that is killed ${KILLS} times ends as an undisturbed one (seed ${seed})`, async ({
    page: calm,
    baseURL,
    launchOptions,
  }) => {
    const experiment = { ...EXPERIMENT, seed };
    await start(calm, experiment, await importProject(calm));
    await expectStatus(calm, 'finished');

    const random = new Random('kills', seed);
    let address;
    const steps = [];
    for (let kill = 0; kill <= KILLS; kill++) {
      const context = await chromium.launchPersistentContext(here('profile'), {
        ...launchOptions,
        baseURL,
      });
      const [page] = context.pages();
      await configure(page, { checkpointSeconds: kill < KILLS ? 0 : 30 });
      if (kill === 0) {
        // The first kill comes while the data is being prepared.
        await start(page, experiment, await importProject(page));
        address = page.url();
        await expect(page.getByTestId('status')).toBeVisible();
        await expect.poll(() => latestRun(page), { intervals: [10] }).toBeDefined();
      } else {
        await page.goto(address);
        await expectStatus(page, 'interrupted');
        await expect(page.getByText('Resume goes on from its last checkpoint')).toBeVisible();
        steps.push(
          (await latestRun(page)).stages.reduce(
            (sum, { history }) => sum + (history?.step ?? 0),
            0,
          ),
        );
        const [worker] = await Promise.all([
          page.waitForEvent('worker', (started) => started.url().includes('/training-')),
          button(page, 'Resume').click(),
        ]);
        if (kill === KILLS) {
          await expectStatus(page, 'finished');
          expect(await outcomeOf(page)).toEqual(await outcomeOf(calm));
          await context.close();
          break;
        }
        await Promise.all([
          page.waitForEvent('console', (message) => message.text() === 'frozen'),
          worker.evaluate(freezeAt, [kill % 2 === 1, 20 + random.below(130)]),
        ]);
      }
      const { processInfo } = await (
        await context.browser().newBrowserCDPSession()
      ).send('SystemInfo.getProcessInfo');
      const closed = context.waitForEvent('close');
      for (const { id } of processInfo) process.kill(id, 'SIGKILL');
      await closed;
    }
    expect(new Set(steps).size, 'the kills fell at different steps').toBeGreaterThan(KILLS / 2);
  });
}
