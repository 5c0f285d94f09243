import { readFileSync } from 'node:fs';
import { expect } from 'playwright/test';
import { here, succeed, writeFiles } from '../support/cli';
import { MICRO, PROJECT } from '../support/micro';
import {
  button,
  downloaded,
  expectStatus,
  importProject,
  jobsButton,
  openTab,
  start,
  stored,
  test,
} from '../support/page';

test('playground: a summary as you type, its candidates, its attention and its reference', async ({
  page,
}) => {
  await page.goto('');
  await expect(page.getByText('No GPU found').or(page.getByText('On WebGPU'))).toBeVisible();
  const summary = page.getByTestId('summary');
  const editor = page.getByLabel('Python function');
  await expect(summary).toContainText(/settings/);
  await expect(page.locator('tbody tr')).toHaveCount(4);
  await expect(summary).toHaveText(await page.locator('tbody td').first().textContent());

  await editor.fill(
    'def count_invoices(self):\n    """Tell of <b>zebras</b>."""\n    return len(self.invoices)',
  );
  await expect(page.getByText('Reference: Tell of <b>zebras</b>.')).toBeVisible();
  await page.getByText('What the model read').click();
  await expect(page.locator('pre.code')).toHaveText(
    'def count invoices( self): return len( self. invoices)',
  );

  await editor.fill('def close_socket(self):\n    self.socket.close()');
  await summary.getByRole('button', { name: 'socket' }).first().hover();
  await expect(page.locator('.attended', { hasText: 'socket' }).first()).toBeVisible();

  await page.getByText('Decoding settings').click();
  await page.getByLabel('Beams').fill('2');
  await expect(page.locator('tbody tr')).toHaveCount(2);
  await editor.fill(`def f():\n    return ${'a + '.repeat(100)}1`);
  await expect(page.getByText('The function was cut off')).toBeVisible();
  await editor.fill('x = 1');
  await expect(page.getByText('Write a Python function')).toBeVisible();
});

test('project: review by keyboard, fine-tune, and take a patch that git applies', async ({
  page,
}) => {
  const bare =
    '\uFEFFdef load_user(path):\r\n\treturn open(path)\r\n\r\ndef save_user(path): pass\r\n\r\ndef send_user():\r\n\tpass';
  const folder = writeFiles({ ...PROJECT, 'new é.py': bare }, 'shop');
  await page.goto('#/project');
  await expect(page.getByText('Most confident first')).toBeVisible();
  await page.getByLabel('Open a folder').setInputFiles(folder);
  await expect(page.getByText('1 to 3 of 3')).toBeVisible();
  await page.keyboard.press('a');
  await page.keyboard.press('e');
  await page.getByLabel('Summary').fill('Say "hi" to C:\\new.');
  await page.keyboard.press('Enter');
  await page.keyboard.press('r');
  await expect
    .poll(async () =>
      Object.values(
        (await stored(page, 'review')).find(({ name }) => name === 'shop').suggestions,
      ).filter(({ decision }) => decision),
    )
    .toHaveLength(3);

  await page.reload();
  await expect(page.locator('li .tag')).toHaveText(['accepted', 'edited', 'rejected']);
  writeFiles({ 'docstrings.patch': await downloaded(page, button(page, 'Download the patch')) });
  await succeed('git', ['init', '-q'], { cwd: folder });
  await succeed('git', ['apply', '../docstrings.patch'], { cwd: folder });
  const patched = readFileSync(here('shop/new é.py'), 'utf8');
  expect(patched).toContain('\tr"""Say "hi" to C:\\new.');
  expect(patched.match(/"""/g)).toHaveLength(4);
  expect(patched).toMatch(/^\uFEFF(.*\r\n)*.*$/);

  await button(page, 'Fine-tune on its docstrings').click();
  await expect(
    page.getByRole('table', { name: /Before and after fine-tuning, on held-out files/ }),
  ).toBeVisible();
  const [{ report }] = await stored(page, 'run');
  const [dataset] = await stored(page, 'dataset');
  expect(report.arms[1].metrics.rougeL).toBeGreaterThan(report.arms[0].metrics.rougeL);
  expect(dataset.counts.documented, 'the edit is a training pair').toBe(145);
  await expect(page.getByLabel('Model').locator(':checked')).toHaveText(/^shop: after · finished/);
});

test('map: linked encoders, neighbours, search, lasso, a snippet, UMAP and a replay', async ({
  page,
}) => {
  const source = await importProject(page);
  await start(page, MICRO, source);
  await expectStatus(page, 'finished');
  await page.getByRole('link', { name: 'Map its encoders' }).click();

  const canvas = page.getByLabel(/^Map under code-code/);
  await expect(canvas).toBeVisible();
  await page.getByText('Place your own function').click();
  await button(page, 'Place it').click();
  await expect(page.getByRole('region', { name: /^Neighbours under/ })).toHaveCount(2);

  await button(page, 'Lasso').click();
  await canvas.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await canvas.boundingBox();
  await page.mouse.move(x + 2, y + 2);
  await page.mouse.down();
  for (const [across, down] of [
    [width - 2, 2],
    [width - 2, height - 2],
    [2, height - 2],
  ])
    await page.mouse.move(x + across, y + down);
  await page.mouse.up();
  // The run's own three splits.
  await expect(page.getByText('62 functions picked out')).toBeVisible();
  await page.getByRole('region', { name: 'Matches' }).getByRole('button', { name: 'Next' }).click();
  await expect(page.getByText('11 to 20 of 62')).toBeVisible();
  await page.getByLabel('Search the map').fill('merge_');
  await expect(page.getByText(/^1 to \d+ of \d{1,2}(?<!62)$/)).toBeVisible();
  await page.getByRole('region', { name: 'Matches' }).getByRole('button').first().click();
  await expect(page.getByRole('region', { name: 'Function' })).toContainText('def merge_');
  await button(page, 'Show a triplet').click();
  await expect(page.getByRole('region', { name: 'Triplet' })).toBeVisible();

  await button(page, 'Play').click();
  await expect(page.getByText('step 3', { exact: true })).toBeVisible();
  await page.getByLabel('Layout').selectOption('umap');
  await expect
    .poll(async () => (await stored(page, 'map')).filter(({ files }) => files.umap))
    .toHaveLength(2);
});

test('runs: every test row, sorted by who did better, and each export', async ({ page }) => {
  await start(
    page,
    { ...MICRO, name: '=<i>&_', arms: [{ name: '=1+1' }], encoders: [] },
    await importProject(page),
  );
  await expectStatus(page, 'finished');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('=<i>&_');
  await openTab(page, 'More figures');
  await expect(page.getByText('Not directly comparable')).toBeVisible();
  await openTab(page, 'Test rows');
  await page.getByLabel('First the rows where').selectOption({ label: 'nearest-neighbour' });
  const scores = async (row) =>
    (await page.locator(`article tbody tr:nth-child(${row}) .figure`).allTextContents()).map(
      Number,
    );
  const arm = await scores(1);
  const nearest = await scores(3);
  const leads = nearest.map((score, row) => score - arm[row]);
  expect(leads).toHaveLength(6);
  leads.slice(1).forEach((lead, row) => expect(lead).toBeLessThan(leads[row] + 0.02));

  const exported = async (name) => String(await downloaded(page, button(page, name)));
  expect(await exported('Predictions as CSV')).toContain('reference,"\'=1+1"');
  await openTab(page, 'Scores');
  expect(await exported('Markdown')).toMatch(/# =\\<i\\>\\&\\_.*docstring-lab run report.json/s);
  expect(await exported('CSV')).toContain('"\'=1+1",rougeL,');
  expect(await exported('LaTeX')).toContain('\\begin{tabular}');
  await openTab(page, 'Curves');
  expect(await exported('Save as SVG: Generation loss: Phase 1')).toMatch(
    /^<svg (?=.*docstring-lab run)(?=.*=&lt;i&gt;&amp;_: Generation loss)(?=.*nats per token).*>step</s,
  );
});

test('data: what was left out, column mapping, search, and cancelling', async ({ page }) => {
  await importProject(page, {
    ...PROJECT,
    'bad.py': 'def f(:\n',
    'venv/pyvenv.cfg': '',
    'venv/a.py': 'def g(): pass',
  });
  await expect(
    page.getByText(
      /project\/bad.py:1: .*syntax.*cannot be read.*project\/venv\/: a virtual environment/s,
    ),
  ).toBeVisible();
  await page.getByLabel('Search the rows').fill('MERGE_');
  await expect(page.getByText('1 to 18 of 18')).toBeVisible();

  const drop = (name, text, copies = 1) =>
    page.evaluate(
      ([file, content, times]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content.repeat(times)], file));
        document.body.dispatchEvent(
          new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }),
        );
      },
      [name, text, copies],
    );
  await drop('odd.csv', 'Text;Sinn\ndef f(): pass;Does nothing.\n');
  await expect(page.getByText('Say which column holds the code')).toBeVisible();
  await expect(page.getByRole('row', { name: /^Text/ })).toContainText('def f(): pass');
  await page.getByLabel('Role of Text').selectOption('code');
  await page.getByLabel('Role of Sinn').selectOption('docstring');
  await button(page, 'Import').click();
  await expect(page.getByText('1 to 1 of 1')).toBeVisible();
  await expect(page.getByText('Does nothing.').first()).toBeVisible();

  await drop('many.jsonl', '{"code": "def f(): pass", "text": "Idle."}\n', 1e6);
  await expect(page.getByLabel('Role of code')).toHaveValue('code');
  await expect(page.getByLabel('Role of text')).toHaveValue('');
  await button(page, 'Import').click();
  await expect(page.getByText(/rows so far/)).toBeVisible();
  await button(page, 'Stop: Importing many.jsonl').click();
  expect(await stored(page, 'dataset')).toHaveLength(2);
});

test('benchmark: the peers agree with the lab, and the result exports', async ({ page }) => {
  await page.goto('#/bench');
  await page.getByLabel('Backend').selectOption('wasm');
  for (const task of ['training', 'stage-a', 'contrastive', 'embedding', 'beam-one'])
    await page.getByLabel(task, { exact: true }).uncheck();
  await button(page, 'Run the benchmark').click();
  await page.getByRole('link', { name: 'Storage' }).click();
  await expect(jobsButton(page)).toHaveText('Jobs: done', { timeout: 200_000 });
  await page.goBack();
  await page.reload();
  await expect(page.getByLabel('stage-a')).not.toBeChecked();
  const { results, notFinished } = JSON.parse(await downloaded(page, button(page, 'JSON')));
  expect(notFinished).toEqual([]);
  expect(results.map(({ subject, perSecond }) => perSecond > 0 && subject)).toEqual([
    'lab',
    'tfjs',
    'jax-js',
    'lab',
    'tfjs',
    'jax-js',
  ]);
});
