// Every screen in both themes and at two widths. The pictures are left in the test's folder.
import AxeBuilder from '@axe-core/playwright';
import { expect } from 'playwright/test';
import { here } from '../support/cli';
import { latestRun, test } from '../support/page';

/** Each screen, and something that it shows once it has loaded. */
const screensOf = (run) => ({
  playground: "The beam's candidates",
  project: 'Most confident first',
  train: 'Micro-batch',
  runs: 'Best ROUGE-L',
  map: 'Distances from an anchor',
  data: '1 to 20 of',
  bench: 'Run the benchmark',
  storage: 'Frees',
  [`runs/${run}`]: 'Results (Table 4.1)',
  [`runs/${run}?tab=Curves`]: 'Generation loss',
  [`runs/${run}?tab=Test rows`]: 'Every test row',
});

test('every screen passes axe in both themes, and fits a narrow window', async ({ page }) => {
  await page.goto('#/storage');
  await page.getByLabel('Import an archive').setInputFiles('e2e/fixtures/run-format-1.zip');
  await expect(page.getByRole('rowheader', { name: 'micro' })).toBeVisible();
  for (const [path, landmark] of Object.entries(screensOf((await latestRun(page)).id))) {
    await page.goto(`#/${path}`);
    await expect(page.getByText(landmark).first()).toBeVisible();
    for (const [colorScheme, width] of [
      ['light', 1280],
      ['dark', 390],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
      expect
        .soft(serious.map(({ id, nodes }) => `${path}, ${colorScheme}: ${id} at ${nodes[0].html}`))
        .toEqual([]);
      expect
        .soft(await page.evaluate(() => document.documentElement.scrollWidth), path)
        .toBeLessThanOrEqual(width);
      await page.screenshot({
        path: here(`${path.replace(/\/[^=]*/, '-one')}-${colorScheme}.png`),
        fullPage: true,
      });
    }
  }
});
