import { expect } from 'playwright/test';
import { lengthened, MICRO } from '../support/micro';
import {
  button,
  configure,
  expectStatus,
  importProject,
  latestRun,
  start,
  test,
  trainingWorker,
} from '../support/page';

async function begin(page, backend, settings = {}) {
  await configure(page, { backend, ...settings });
  await start(page, lengthened(backend === 'wasm' ? 200 : 5), await importProject(page));
  return trainingWorker(page);
}

async function expectRecovery(page, message) {
  await expect(page.getByRole('alert')).toContainText(message);
  await button(page, 'Resume').click();
  await expect(page.getByTestId('status')).not.toHaveText('failed');
  await expectStatus(page, 'finished');
}

test('a lost GPU device', async ({ page }) => {
  await (
    await begin(page, 'webgpu')
  ).evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return createCommandEncoder.call(this);
    };
  });
  await expectRecovery(page, 'The GPU device was lost');
});

test('an allocation failure', async ({ page }) => {
  const worker = await begin(page, 'webgpu');
  const { fit } = await latestRun(page);
  await worker.evaluate(() => {
    const { createBuffer } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      this.dispatchEvent(
        new GPUUncapturedErrorEvent('uncapturederror', {
          error: new GPUOutOfMemoryError('no room'),
        }),
      );
      return createBuffer.call(this, descriptor);
    };
  });
  await expectRecovery(page, /ran out of memory.*half the size/);
  expect((await latestRun(page)).fit.microBatchTokens).toBe(fit.microBatchTokens / 2);
});

test('a loss that is not finite', async ({ page }) => {
  await (
    await begin(page, 'wasm')
  ).evaluate(() => {
    const { slice } = Float32Array.prototype;
    // The gradient's norm is read back as one of two numbers.
    Float32Array.prototype.slice = function (...range) {
      return this.length === 2 ? Float32Array.of(NaN, NaN) : slice.apply(this, range);
    };
  });
  await expectRecovery(page, 'The loss was not a finite number');
  expect(
    (await latestRun(page)).stages.flatMap(({ history }) => history?.skipped ?? []),
  ).toHaveLength(1);
});

test('a full disk', async ({ page }) => {
  await (
    await begin(page, 'wasm')
  ).evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException('', 'QuotaExceededError');
    };
  });
  await expect(page.getByRole('alert')).toBeVisible();
  await page.reload();
  await expect(page.getByText('crashed')).toHaveCount(0);
  await expectRecovery(page, "The browser's storage is full");
});

test('a second tab can watch a running run, but neither resume nor delete it; closing the first frees it', async ({
  page,
  context,
}) => {
  await begin(page, 'wasm');
  await button(page, 'Pause').click();
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByText('going on in another tab')).toBeVisible();
  await expectStatus(other, 'paused');
  await expect(button(other, 'Resume')).toHaveCount(0);
  await other.getByRole('link', { name: 'Storage' }).click();
  other.once('dialog', (dialog) => dialog.accept());
  await button(other, 'Delete micro').click();
  await expect(other.getByRole('alert')).toContainText('Stop it before you delete it');
  await other.goBack();
  await page.close();
  await button(other, 'Resume').click();
  await expectStatus(other, 'finished');
});

test('training holds a wake lock, and needs none of the timers that a hidden tab slows', async ({
  page,
}) => {
  await page.addInitScript(() => {
    window.awake = [];
    navigator.wakeLock.request = async () => (
      window.awake.push('taken'),
      { release: () => window.awake.push('released') }
    );
  });
  const worker = await begin(page, 'wasm');
  await worker.evaluate(
    () => void (self.setTimeout = self.setInterval = self.requestAnimationFrame = () => 0),
  );
  expect(await page.evaluate(() => window.awake)).toEqual(['taken']);
  await expectStatus(page, 'finished');
  await expect.poll(() => page.evaluate(() => window.awake)).toEqual(['taken', 'released']);
});

test('a browser with no storage manager trains all the same', async ({ page }) => {
  await page.addInitScript(() => delete Navigator.prototype.storage);
  await start(page, MICRO, await importProject(page));
  await expectStatus(page, 'finished');
});
