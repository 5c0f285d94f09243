import { expect } from 'playwright/test';
import { lengthened, MICRO } from '../support/micro';
import {
  button,
  configure,
  expectStatus,
  importProject,
  latestRun,
  openTab,
  outcomeOf,
  start,
  test,
  trainingWorker,
} from '../support/page';

async function runAfresh(browser, backend, experiment = MICRO, prepare = async () => {}) {
  const page = await browser.newPage();
  await configure(page, { backend });
  await prepare(page);
  await start(page, experiment, await importProject(page));
  await expectStatus(page, 'finished');
  return page;
}

test('a run trains, decodes and reloads on WebGPU, repeats exactly, and agrees with WASM', async ({
  browser,
}) => {
  const page = await runAfresh(browser, 'webgpu');
  await page.reload();

  await expect(page.getByRole('table', { name: 'Results (Table 4.1)' })).toContainText(
    'function-name',
  );
  await openTab(page, 'How it ran');
  await expect(page.getByText(/^WebGPU: /)).toBeVisible();
  await openTab(page, 'Try it');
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

/** Without the isolation headers there is no shared memory, and so one thread. */
const withoutIsolation = (page) =>
  page.route('**/', async (route) =>
    route.fulfill({ body: await (await route.fetch()).body(), contentType: 'text/html' }),
  );

/** Claims three cores, and has each helper run `prelude`: Playwright cannot route a worker's workers. */
function startTwoHelpers(prelude) {
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: 3 });
  globalThis.Worker = class extends Worker {
    constructor(url, options) {
      const script = new Blob([`import '${url}'; (${prelude})();`], { type: 'text/javascript' });
      super(String(url).includes('/helper-') ? URL.createObjectURL(script) : url, options);
    }
  };
}

/** A helper loads a kernel only once it has taken a share of it. */
function announceKernels() {
  const helper = crypto.randomUUID();
  const channel = new BroadcastChannel('kernels');
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(module, imports) {
      super(module, imports);
      channel.postMessage(helper);
    }
  };
}

function countKernels() {
  const counts = {};
  globalThis.kernelsByHelper = counts;
  new BroadcastChannel('kernels').onmessage = ({ data: helper }) => {
    counts[helper] = (counts[helper] ?? 0) + 1;
  };
}

async function withWatchedHelpers(page) {
  await page.addInitScript(countKernels);
  await page.route('**/assets/training-*.js', async (route) => {
    const response = await route.fetch();
    const body = `(${startTwoHelpers})(${announceKernels});${await response.text()}`;
    await route.fulfill({ response, body });
  });
}

// Small kernels stay on one thread, so these are wider and longer than MICRO.
const LONGER = { ...MICRO, data: { ...MICRO.data, sourceTokens: 64 } };
const SHARED_WORK = {
  'from scratch': { ...LONGER, model: { ...MICRO.model, width: 96, feedForward: 256 } },
  'with adapters on 8 bits': {
    ...LONGER,
    model: { pretrained: 'starter', lora: { rank: 4, baseBits: 8 } },
  },
};

for (const [name, experiment] of Object.entries(SHARED_WORK)) {
  test(`on WASM a run ${name} gives identical results on one thread and on three`, async ({
    browser,
  }) => {
    const alone = await runAfresh(browser, 'wasm', experiment, withoutIsolation);
    const together = await runAfresh(browser, 'wasm', experiment, withWatchedHelpers);
    const kernelsByHelper = await together.evaluate(() =>
      Object.values(globalThis.kernelsByHelper),
    );
    expect((await latestRun(alone)).device.adapter).toBe('CPU, 1 thread');
    expect((await latestRun(together)).device.adapter).toBe('CPU, 3 threads');
    expect(kernelsByHelper.filter((kernels) => kernels >= 5)).toHaveLength(2);
    expect(await outcomeOf(together)).toEqual(await outcomeOf(alone));
  });
}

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
  await button(page, 'Resume').dblclick();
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
  await page.locator('summary', { hasText: 'schedule' }).last().click();
  await page.locator('[name="schedule.Stage A.learningRate"]').fill('0.002');
  await page.keyboard.press('Tab');
  await expect(page.getByTestId('estimate')).toContainText(
    'Reused from earlier runs: Prepare (Data); Encoders (code-code, Retrieval); ED-Code-Code (Phase 1). To be run: ED-Code-Code (Stage A, Beam search); Score (Metrics).',
  );
  await button(page, 'Start').click();
  await expectStatus(page, 'finished');
  const { stages } = await latestRun(page);
  expect(stages.filter(({ status }) => status === 'done').map(({ title }) => title)).toEqual([
    'Stage A',
    'Beam search',
    'Metrics',
  ]);

  await page.getByRole('link', { name: 'Runs' }).click();
  await expect(page.getByRole('region', { name: 'Finding' })).toContainText(
    /on 6 test functions, micro copy: ED-Code-Code .* micro: ED-Code-Code/,
  );
  await expect(page.getByRole('table', { name: 'Scores' })).toContainText('function-name');
  await openTab(page, 'Test rows');
  await expect(page.locator('article').first().getByRole('rowheader')).toContainText([
    'micro: ED-Code-Code',
    'micro copy: ED-Code-Code',
  ]);
  await openTab(page, 'Settings');
  await expect(
    page.getByRole('table', { name: 'Settings that differ' }).locator('tbody'),
  ).toHaveText(/^schedule.Stage A.learningRate\s*0.001\s*0.002$/);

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
