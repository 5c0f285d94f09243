// Things can be told apart, forms say what will happen, and messages are true.
import { readFileSync } from 'node:fs';
import { expect } from 'playwright/test';
import { here, succeed, writeFiles } from '../support/cli';
import { MICRO, PROJECT } from '../support/micro';
import {
  button,
  configure,
  downloaded,
  expectStatus,
  fillTrain,
  goToScreen,
  importProject,
  latestRun,
  openTab,
  start,
  test,
} from '../support/page';

async function rename(page, old, name) {
  await button(page, `Rename ${old}`).click();
  await page.getByLabel('New name').fill(name);
  await page.keyboard.press('Enter');
}

test('namesakes get numbers and dates, can be renamed in any tab, and a dead link says so', async ({
  page,
  context,
}) => {
  const first = await importProject(page);
  await importProject(page, { ...PROJECT, 'more.py': 'def more(): pass' });
  await expect(page.getByLabel('Data set').locator('option')).toHaveText([
    /standard/,
    /^project \(2\) · 144 documented, \w/,
    /^project · /,
  ]);
  const other = await context.newPage();
  await other.goto('#/storage');
  await rename(other, 'project (2)', 'project');
  await expect(other.getByRole('alert')).toHaveText('Another is called "project" already.');
  await other.getByLabel('New name').fill('mended');
  await other.keyboard.press('Enter');
  await expect(page.getByLabel('Data set').locator(':checked')).toHaveText(/^mended · /);

  await start(page, MICRO, first);
  await expectStatus(page, 'finished');
  await rename(page, 'micro', 'pilot');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('pilot');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'JSON').click(),
  ]);
  expect(download.suggestedFilename()).toBe('pilot-report.json');
  await expect(other.getByRole('row', { name: /^pilot/ })).toContainText(/finished.*20\d\d/s);

  for (const link of [
    'data/gone',
    'runs/gone',
    'map?run=gone',
    'map?data=gone',
    'train?clone=gone',
    'playground?models=gone',
  ]) {
    await page.goto('#/bench');
    await page.goto(`#/${link}`);
    await expect(page.getByText('that this link names is not in this browser'), link).toBeVisible();
    await expect(page.locator('canvas').or(page.getByTestId('summary'))).toHaveCount(0);
  }
});

test('a run opens with its finding, and its curves hide, smooth, zoom and tell their values', async ({
  page,
}) => {
  await start(
    page,
    { ...MICRO, arms: [{ name: 'plain' }, { name: 'twin' }] },
    await importProject(page),
  );
  await expectStatus(page, 'finished');
  await expect(page.getByRole('region', { name: 'Finding' })).toContainText(
    'In ROUGE-L on 6 test functions, twin cannot be told from plain.',
  );
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBeLessThan(1200);

  await openTab(page, 'Curves');
  const chart = page.getByRole('img', { name: 'Generation loss: Stage A' });
  const lines = chart.locator('path[fill="none"][stroke-width="2"]');
  const dashes = await lines.evaluateAll((paths) =>
    paths.map((path) => path.getAttribute('stroke-dasharray')),
  );
  expect(new Set(dashes).size, 'the two arms coincide').toBe(2);
  await chart.hover();
  await expect(chart).toContainText(/step: \d+.*twin(, training)?: \d/s);
  await page.getByRole('checkbox', { name: 'twin' }).uncheck();
  await expect(lines).toHaveCount(1);
  const faint = () => chart.locator('path[fill="none"][stroke-width="1.2"]').getAttribute('d');
  const smooth = await faint();
  await page.getByLabel('Smoothing').fill('0');
  await expect.poll(faint).not.toBe(smooth);
  await expect(chart.getByText('0', { exact: true })).toHaveCount(1);
  await button(page, 'Zoom: Generation loss: Stage A').click();
  await expect(chart.getByText('0', { exact: true })).toHaveCount(0);
  await button(page, 'Show all: Generation loss: Stage A').click();
  await expect(chart.getByText('0', { exact: true })).toHaveCount(1);
});

test('All settings sets every field, with its error beside it, and Start knows what cannot run', async ({
  page,
}) => {
  const field = (name) => page.locator(`[name="${name}"]`);
  const section = (name) =>
    page
      .locator('summary', { hasText: new RegExp(`^${name}$`) })
      .last()
      .click();
  async function set(name, value) {
    await field(name).fill(value);
    await page.keyboard.press('Tab');
  }
  await fillTrain(page, { ...MICRO, encoders: [], arms: [{ name: 'plain' }] });
  await page.getByText('All settings').click();
  await section('arms');
  await button(page, 'Add an arm').click();
  await section('schedule');
  await button(page, 'Add a stage').last().click();
  await set('schedule.new stage.learningRate', '7');
  await expect(field('schedule.new stage.learningRate')).toHaveAccessibleDescription(
    'must be at most 1',
  );
  await expect(button(page, 'Start')).toBeDisabled();
  await set('schedule.new stage.learningRate', '1e-3');
  await section('bert score');
  await field('bertScore').uncheck();
  await set('bertScore.model', 'FacebookAI/roberta-base');
  await set('bertScore.layer', '10');
  await section('data');
  await field('data.wellWritten').selectOption({ label: 'true' });
  const saved = JSON.parse(await downloaded(page, button(page, 'Save as a file')));
  expect(saved).toMatchObject({
    arms: [{ name: 'plain' }, { name: 'new arm' }],
    bertScore: { layer: 10 },
    data: { wellWritten: true },
  });
  expect(saved.schedule[2].learningRate).toBe(0.001);
  await expect(button(page, 'Start')).toBeEnabled();

  await fillTrain(page, {
    ...MICRO,
    name: 'vast',
    model: { ...MICRO.model, width: 4096, feedForward: 16_384, encoderLayers: 8 },
  });
  await expect(page.getByRole('alert')).toContainText('Training this model needs');
  await expect(button(page, 'Start')).toBeDisabled();
  await fillTrain(page, {
    ...MICRO,
    name: 'long',
    data: { ...MICRO.data, train: 1e7 },
    schedule: [{ name: 'Long', epochs: 1000 }],
  });
  await expect(page.getByText(/This would take about \d+ days/)).toBeVisible();
});

test('a history shows its commits and diffs, is refused as pairs, and maps old apart from new', async ({
  page,
}) => {
  const git = (...args) =>
    succeed('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: here('repo'),
    });
  for (const version of [0, 1, 2, 3]) {
    writeFiles(
      {
        'a.py': `def scale(x):\n    return x * ${version}\n\ndef shift(x):\n    return x + ${version}\n`,
      },
      'repo',
    );
    if (version === 0) await git('init', '-q');
    await git('add', '.');
    await git('commit', '-qm', `Make it ${version}\n\nMore.`, '--date', '2024-03-05T12:00:00');
  }
  await page.goto('#/data');
  await page.getByLabel('Import a git history').setInputFiles(here('repo'));
  const row = page.locator('details', { hasText: 'Make it 3' }).first();
  await expect(row).toContainText((await git('rev-parse', 'HEAD')).slice(0, 7));
  await expect(row).toContainText('Mar 5, 2024');
  await expect(row.locator('del, ins')).toHaveText(['- return x * 2', '+ return x * 3']);
  const id = page.url().split('/').at(-1);

  await page.getByRole('link', { name: 'Map it' }).click();
  await expect(page.getByText('An arrow leads from')).toBeVisible();
  await expect(page.getByText('old version', { exact: true })).toBeVisible();
  for (let turn = 0; turn < 6; turn++) {
    await button(page, 'Show a triplet').click();
    await expect(page.getByRole('region', { name: 'Triplet' })).toContainText(
      /scale \(new\).*shift|shift \(new\).*scale/s,
    );
  }
  await page.goto(`#/train?data=${id}`);
  await expect(page.getByRole('alert')).toContainText('a history has no docstrings');
  await expect(button(page, 'Start')).toBeDisabled();
});

test('the map searches by description, stays still under the pointer, and keeps its snippet', async ({
  page,
}) => {
  const { dataset } = await importProject(page);
  await page.goto(`#/map?data=${dataset}`);
  await page.getByLabel('Describe a function').fill('Close the socket.');
  await button(page, 'Find it').click();
  const neighbours = page
    .getByRole('region', { name: "Neighbours under The lab's encoder" })
    .getByRole('button');
  await expect(neighbours.first()).toContainText('close_socket');
  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 800 });
    await neighbours.last().evaluate((element) => element.scrollIntoView({ block: 'center' }));
    const place = await neighbours.nth(5).boundingBox();
    for (const index of [2, 7, 5]) await neighbours.nth(index).hover();
    expect(await neighbours.nth(5).boundingBox()).toEqual(place);
    const name = await neighbours.nth(5).locator('code').textContent();
    await expect(
      page.getByRole('region', { name: 'Function' }).getByText(`def ${name}`),
    ).toBeInViewport();
  }
  await page.getByLabel('Search the map').fill('merge_');
  await page.getByLabel('Layout').selectOption('umap');
  await expect(page.getByText('18 functions picked out')).toBeVisible();
  await expect(neighbours.first()).toContainText('close_socket');
});

test('messages name the true cause', async ({ page }) => {
  await page.goto('');
  const editor = page.getByLabel('Python function');
  await editor.fill('# Settings\ndef parse_config(path)\n    return path');
  await expect(page.getByText('Line 2 has a syntax error.')).toBeVisible();
  await editor.fill('class Cart:\n    def add_item(self): pass\n    def pay(self): pass');
  await expect(
    page.getByText('This is about Cart.add_item, the first of 2 functions'),
  ).toBeVisible();
  await editor.fill(
    `def count_rows(rows):\n${'    rows = rows[1:]\n'.repeat(40)}    return len(rows)`,
  );
  await expect(page.getByTestId('summary')).toContainText('rows');
  await expect(page.getByTestId('summary')).toBeInViewport();

  await goToScreen(page, 'Project');
  await expect(page.getByText('Most confident first')).toBeVisible();
  await page
    .getByLabel('Open a folder')
    .setInputFiles(writeFiles({ 'a.py': 'def load_user(path):\n    return open(path)\n' }, 'bare'));
  await expect(page.getByText('1 to 1 of 1')).toBeVisible();
  await button(page, 'Fine-tune on its docstrings').click();
  await expect(page.getByRole('alert')).toHaveText('The project has no docstrings to learn from.');
  await page
    .getByLabel('Open a folder')
    .setInputFiles(writeFiles({ 'a.py': 'def load_user(:\n' }, 'broken'));
  await expect(page.getByText('Some of the code could not be read')).toBeVisible();

  await goToScreen(page, 'Data');
  writeFiles({ 'rows.csv': 'code,docstring\ndef f(): pass,Idle.\n' });
  await page.getByLabel('Import files').setInputFiles(here('rows.csv'));
  await expect(page.getByLabel('Role of code')).toHaveValue('code');
  writeFiles({ 'rows.csv': 'code,docstring\ndef f(): pass,Do nothing at all.\n' });
  await button(page, 'Import').click();
  await expect(page.getByRole('alert')).toContainText(
    'rows.csv: it has changed or moved since it was chosen',
  );

  await goToScreen(page, 'Storage');
  const buffer = readFileSync('e2e/fixtures/run-format-1.zip');
  buffer[buffer.length >> 1] ^= 1;
  await page
    .getByLabel('Import an archive')
    .setInputFiles({ name: 'run.zip', mimeType: 'application/zip', buffer });
  await expect(page.getByRole('alert')).toContainText(
    'the archive is damaged. Download or copy it again',
  );
  expect(await latestRun(page)).toBeUndefined();
});

test('choosing WebGPU where there is none is not shown as running on it', async ({ page }) => {
  await page.addInitScript(() => (navigator.gpu.requestAdapter = async () => null));
  await configure(page, { backend: 'webgpu' });
  await page.goto('#/storage');
  await expect(page.getByText('WebGPU is chosen, but there is none')).toBeVisible();
});
